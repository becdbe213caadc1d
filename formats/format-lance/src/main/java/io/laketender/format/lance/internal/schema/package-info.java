/** A table's fields, seen as the leaves that hold values and the layers of nesting above each. */
@NullMarked
package io.laketender.format.lance.internal.schema;

import org.jspecify.annotations.NullMarked;

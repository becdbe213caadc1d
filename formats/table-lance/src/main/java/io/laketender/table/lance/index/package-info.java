/** A table's indexes as its manifest describes them, and the seam to what maintains them. */
@NullMarked
package io.laketender.table.lance.index;

import org.jspecify.annotations.NullMarked;

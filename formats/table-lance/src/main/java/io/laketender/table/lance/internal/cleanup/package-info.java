/** Finds what a table's versions, tags and branches no longer reach. */
@NullMarked
package io.laketender.table.lance.internal.cleanup;

import org.jspecify.annotations.NullMarked;

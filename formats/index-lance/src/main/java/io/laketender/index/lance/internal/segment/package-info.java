/** Reads what a stored index segment is and holds. */
@NullMarked
package io.laketender.index.lance.internal.segment;

import org.jspecify.annotations.NullMarked;

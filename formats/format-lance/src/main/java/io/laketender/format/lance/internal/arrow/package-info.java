/** Converts between leaves and Arrow vectors. */
@NullMarked
package io.laketender.format.lance.internal.arrow;

import org.jspecify.annotations.NullMarked;

/** Writes a new data file leaf by leaf. */
@NullMarked
package io.laketender.format.lance.internal.write;

import org.jspecify.annotations.NullMarked;

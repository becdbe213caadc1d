/** Reads a fragment leaf by leaf, wherever its files keep each. */
@NullMarked
package io.laketender.format.lance.internal.read;

import org.jspecify.annotations.NullMarked;

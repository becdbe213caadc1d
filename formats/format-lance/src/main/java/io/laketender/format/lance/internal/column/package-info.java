/** Decoded rows of one leaf, the form between reading a page and writing one. */
@NullMarked
package io.laketender.format.lance.internal.column;

import org.jspecify.annotations.NullMarked;

/** Compression of values, whatever the page around them. */
@NullMarked
package io.laketender.format.lance.internal.codec;

import org.jspecify.annotations.NullMarked;

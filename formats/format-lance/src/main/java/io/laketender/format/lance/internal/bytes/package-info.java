/** Little-endian access to byte arrays. */
@NullMarked
package io.laketender.format.lance.internal.bytes;

import org.jspecify.annotations.NullMarked;

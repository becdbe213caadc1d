/**
 * The program that builds index segments with lance-core. It runs in a JVM of its own, because a
 * panic in that library's native code aborts the process. Only {@link
 * io.laketender.index.lance.internal.fold.builder.BuildOrder} is loaded on both sides.
 */
@NullMarked
package io.laketender.index.lance.internal.fold.builder;

import org.jspecify.annotations.NullMarked;

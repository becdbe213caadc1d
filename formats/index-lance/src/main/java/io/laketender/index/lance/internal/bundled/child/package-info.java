/**
 * The program that builds index segments with lance-core. It runs in a JVM of its own, because a
 * panic in that library's native code aborts the process.
 */
@NullMarked
package io.laketender.index.lance.internal.bundled.child;

import org.jspecify.annotations.NullMarked;

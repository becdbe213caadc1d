/** Polls targets, and optimizes the tables that are due. */
@NullMarked
package io.laketender.executor.internal.watch;

import org.jspecify.annotations.NullMarked;

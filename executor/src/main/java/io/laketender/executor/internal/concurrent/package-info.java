@NullMarked
package io.laketender.executor.internal.concurrent;

import org.jspecify.annotations.NullMarked;

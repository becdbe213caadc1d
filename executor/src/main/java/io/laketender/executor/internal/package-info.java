@NullMarked
package io.laketender.executor.internal;

import org.jspecify.annotations.NullMarked;

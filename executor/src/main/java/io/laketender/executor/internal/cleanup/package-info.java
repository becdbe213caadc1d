@NullMarked
package io.laketender.executor.internal.cleanup;

import org.jspecify.annotations.NullMarked;

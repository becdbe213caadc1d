/** What every run works with: resources, settings, threads and failures. */
@NullMarked
package io.laketender.executor.internal.runtime;

import org.jspecify.annotations.NullMarked;

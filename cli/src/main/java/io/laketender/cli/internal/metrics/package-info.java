/** What a watcher tells its monitoring. */
@NullMarked
package io.laketender.cli.internal.metrics;

import org.jspecify.annotations.NullMarked;

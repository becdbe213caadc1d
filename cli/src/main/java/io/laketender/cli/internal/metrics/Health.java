package io.laketender.cli.internal.metrics;

import io.laketender.cli.internal.console.Humanize;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The verdict on a watcher.
 *
 * @param patience how long a poll may go without progress
 */
public record Health(WatchMetrics metrics, Supplier<Duration> stalledFor, Duration patience) {
  /** What is wrong; empty if all is well. */
  Optional<String> problem() {
    Duration stalled = stalledFor.get();
    if (stalled.compareTo(patience) > 0) {
      return Optional.of("a poll has made no progress for " + Humanize.duration(stalled));
    }
    return metrics.isAnyFailing() ? Optional.of("a table is failing") : Optional.empty();
  }
}

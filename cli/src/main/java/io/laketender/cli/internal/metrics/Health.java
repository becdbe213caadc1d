package io.laketender.cli.internal.metrics;

import io.laketender.cli.internal.console.Humanize;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The verdict on a watcher.
 *
 * @param patience how long a poll may go without progress
 */
public record Health(WatchMetrics metrics, Supplier<Duration> stalledFor, Duration patience) {
  /** What a restart might cure; empty while the process makes progress. */
  List<String> stall() {
    Duration stalled = stalledFor.get();
    return stalled.compareTo(patience) > 0
        ? List.of("a poll has made no progress for " + Humanize.duration(stalled))
        : List.of();
  }

  /** All that is wrong, a line for each. */
  List<String> problems() {
    Stream<String> failing =
        metrics.failing().stream().map(id -> "failing: " + Humanize.printable(id));
    return Stream.concat(stall().stream(), failing).toList();
  }
}

package io.laketender;

import io.laketender.core.Maintenance;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Option;
import io.laketender.core.option.Options;
import io.laketender.core.option.ValueType;
import io.laketender.core.plan.Strategy;
import io.laketender.core.report.WatchReport;
import io.laketender.executor.internal.concurrent.Ticker;
import io.laketender.executor.internal.run.Engine;
import io.laketender.executor.internal.watch.WatchedTarget;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;

/**
 * Keeps targets healthy in the background. Each poll reads every table's latest version, finds new
 * tables, and optimizes those that are past a threshold, by default with the tiered strategy. A
 * table that fails waits longer each time, and does not hold up the others. One thread at a time
 * may poll.
 *
 * <p>It <b>deletes history</b> as {@link Maintenance#cleanup(Options)} does, from the first poll
 * on.
 */
public final class Watcher {
  /** The pause between two polls. Default: 5 minutes. */
  public static final Option<Duration> INTERVAL =
      Option.of(
          "interval",
          ValueType.DURATION
              .where(interval -> !interval.isZero(), "it must be more than 0")
              .where(interval -> interval.toDays() <= 365, "it must be at most a year"),
          "The pause between two polls. Default: 5 minutes.");

  /** The gain from which a table is optimized. Default: 8 fragments. */
  public static final Option<Long> MIN_FRAGMENTS_SAVED =
      Option.of(
          "min_fragments_saved",
          ValueType.count(1, Long.MAX_VALUE),
          "Optimize a table once that leaves it this many fragments fewer, or drops deleted rows."
              + " Default: 8.");

  /** How often a table with nothing to compact is cleaned up. Default: once a day. */
  public static final Option<Duration> CLEANUP_INTERVAL =
      Option.of(
          "cleanup_interval",
          ValueType.DURATION,
          "Clean up this often even where there is nothing to compact. Default: 1 day.");

  /**
   * The options of the schedule, which may stand beside those of {@link
   * Maintenance#optimize(Options)}.
   */
  public static final List<Option<?>> OPTIONS =
      List.of(INTERVAL, MIN_FRAGMENTS_SAVED, CLEANUP_INTERVAL);

  private final Engine engine;
  private final Ticker ticker;
  private final Duration interval;
  private final List<WatchedTarget> targets = new ArrayList<>();
  private volatile boolean polling;
  private volatile long lastProgress;

  Watcher(
      Engine engine, List<String> locations, Options options, Map<String, String> storageOptions) {
    this.engine = engine;
    ticker = engine.settings().ticker();
    interval = options.get(INTERVAL).orElse(Duration.ofMinutes(5));
    WatchedTarget.Schedule schedule =
        new WatchedTarget.Schedule(
            interval,
            options.get(MIN_FRAGMENTS_SAVED).orElse(8L),
            options.get(CLEANUP_INTERVAL).orElse(Duration.ofDays(1)));
    Options optimizing =
        withoutSchedule(options).over(Options.none().with(CommonOptions.STRATEGY, Strategy.TIERED));
    for (String location : locations) {
      targets.add(
          new WatchedTarget(
              engine,
              location,
              storageOptions,
              "target " + (targets.size() + 1),
              optimizing,
              schedule));
    }
  }

  /** Looks at every target once, and does the work that is due. */
  public WatchReport poll() {
    List<WatchReport> reports = engine.call(this::pollEach);
    return new WatchReport(
        reports.stream().flatMap(report -> report.tables().stream()).toList(),
        reports.stream().flatMap(report -> report.runs().stream()).toList(),
        reports.stream().flatMap(report -> report.failures().stream()).toList());
  }

  /**
   * Polls until this thread is interrupted, or the {@link Laketender} is closed. It then removes
   * any uncommitted output and returns. A thread that was interrupted stays marked as such.
   */
  public void run(Consumer<WatchReport> afterEachPoll) {
    engine.call(
        () -> {
          try {
            while (!Thread.currentThread().isInterrupted()) {
              afterEachPoll.accept(poll());
              ticker.sleep(interval);
            }
          } catch (CancellationException e) {
            Thread.currentThread().interrupt();
          }
          return this;
        });
  }

  /**
   * For how long the running poll has made no progress, not even an answered read; zero between
   * polls. Any thread may ask, such as that of a health check.
   */
  public Duration stalledFor() {
    return polling ? Duration.ofNanos(ticker.nanoTime() - lastProgress) : Duration.ZERO;
  }

  private List<WatchReport> pollEach() {
    noteProgress();
    polling = true;
    try {
      return targets.stream().map(target -> target.poll(this::noteProgress)).toList();
    } finally {
      polling = false;
    }
  }

  private void noteProgress() {
    lastProgress = ticker.nanoTime();
  }

  private static Options withoutSchedule(Options options) {
    return options.without(INTERVAL).without(MIN_FRAGMENTS_SAVED).without(CLEANUP_INTERVAL);
  }
}

package io.laketender;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.Maintenance;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Option;
import io.laketender.core.option.Options;
import io.laketender.core.plan.Strategy;
import io.laketender.core.policy.Policy;
import io.laketender.core.policy.ScheduleOptions;
import io.laketender.core.report.WatchReport;
import io.laketender.executor.internal.concurrent.Ticker;
import io.laketender.executor.internal.event.Events;
import io.laketender.executor.internal.fleet.Poll;
import io.laketender.executor.internal.fleet.WatchMemory;
import io.laketender.executor.internal.policy.TargetRules;
import io.laketender.executor.internal.run.Engine;
import io.laketender.executor.internal.runtime.Failures;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Supplier;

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
  public static final Option<Duration> INTERVAL = ScheduleOptions.INTERVAL;

  /** The gain from which a table is optimized. Default: 8 fragments. */
  public static final Option<Long> MIN_FRAGMENTS_SAVED = ScheduleOptions.MIN_FRAGMENTS_SAVED;

  /** How often a table with nothing to compact is cleaned up. Default: once a day. */
  public static final Option<Duration> CLEANUP_INTERVAL = ScheduleOptions.CLEANUP_INTERVAL;

  /**
   * The options of the schedule, which may stand beside those of {@link
   * Maintenance#optimize(Options)}.
   */
  public static final List<Option<?>> OPTIONS = ScheduleOptions.ALL;

  private static final Duration DEFAULT_INTERVAL = Duration.ofMinutes(5);
  private static final Duration SAVING_TIME = Duration.ofSeconds(1);
  private static final String POLICY = "policy";

  private final Engine engine;
  private final Ticker ticker;
  private final Supplier<Policy> source;
  private final Options options;
  private final WatchMemory memory = new WatchMemory();
  private Policy policy;
  private List<TargetRules> targets;
  private volatile boolean polling;
  private volatile long lastProgress;

  Watcher(Engine engine, Supplier<Policy> source, Options options) {
    this.engine = engine;
    this.ticker = engine.settings().ticker();
    this.source = source;
    this.options = options;
    if (options.isOn(CommonOptions.REWRITE_ALL)) {
      throw new InvalidOptionException(
          "rewrite_all would rewrite every table at every poll; run compact with it once instead");
    }
    this.policy = source.get();
    this.targets = rulesOf(policy);
  }

  /** Looks at every target once, and does the work that is due. */
  public WatchReport poll() {
    Events events = new Events(engine.settings().listener(), this::noteProgress);
    noteProgress();
    polling = true;
    try {
      return engine.call(() -> events.run(() -> poll(events)));
    } finally {
      polling = false;
    }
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
              ticker.sleep(interval());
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

  private WatchReport poll(Events events) {
    Failures failures = new Failures(events::failed);
    failures.succeeds(POLICY, this::takeUpChanges);
    WatchReport report =
        new Poll(engine, memory, events).run(targets, options.over(policy.defaults()), interval());
    failures.include(report.failures());
    return new WatchReport(report.tables(), report.runs(), failures.toList());
  }

  /** Throws if the new policy is bad, and so keeps the old one. */
  private void takeUpChanges() {
    Policy latest = source.get();
    if (latest.equals(policy)) {
      return;
    }
    // Half of a file that is being saved can be a valid policy, but without its exclusions.
    ticker.sleep(SAVING_TIME);
    if (latest.equals(source.get())) {
      targets = rulesOf(latest);
      policy = latest;
    }
  }

  private List<TargetRules> rulesOf(Policy given) {
    Options defaults =
        given.defaults().over(Options.none().with(CommonOptions.STRATEGY, Strategy.TIERED));
    return TargetRules.of(new Policy(defaults, given.targets()), options, engine.formats());
  }

  private Duration interval() {
    return options.over(policy.defaults()).get(INTERVAL).orElse(DEFAULT_INTERVAL);
  }

  private void noteProgress() {
    lastProgress = ticker.nanoTime();
  }
}

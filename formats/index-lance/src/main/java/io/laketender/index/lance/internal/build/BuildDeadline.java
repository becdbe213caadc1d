package io.laketender.index.lance.internal.build;

import io.laketender.core.option.ValueType;
import io.laketender.core.table.RunMonitor;
import java.time.Duration;
import java.util.Optional;

/**
 * Tells a builder that hangs from one that takes long. A healthy build keeps a processor busy,
 * while a deadlocked one, or one that waits for a dead disk, uses next to none.
 */
final class BuildDeadline {
  static final Duration LONGEST_IDLE = Duration.ofMinutes(5);

  /** Well above what an idle JVM uses in the time above. */
  private static final Duration SIGN_OF_LIFE = Duration.ofMillis(1500);

  /** A longer gap between looks means that this process was suspended, and the builder with it. */
  private static final Duration LONGEST_STEP = Duration.ofSeconds(10);

  private final Duration limit;
  private final RunMonitor monitor;
  private Duration elapsed = Duration.ZERO;
  private Duration idle = Duration.ZERO;
  private Duration workAtLastSign = Duration.ZERO;

  BuildDeadline(Duration limit, RunMonitor monitor) {
    this.limit = limit;
    this.monitor = monitor;
  }

  Duration elapsed() {
    return elapsed;
  }

  /**
   * Lets time pass, and says why the builder is to be given up, if so.
   *
   * @param work the processor time that it has used so far, where the system tells
   */
  Optional<String> after(Duration step, Optional<Duration> work) {
    Duration counted = step.compareTo(LONGEST_STEP) < 0 ? step : LONGEST_STEP;
    elapsed = elapsed.plus(counted);
    idle = idle.plus(counted);
    // The sum falls when one of the builder's own children ends.
    if (work.isEmpty() || work.get().minus(workAtLastSign).abs().compareTo(SIGN_OF_LIFE) >= 0) {
      workAtLastSign = work.orElse(workAtLastSign);
      idle = Duration.ZERO;
      monitor.stillWorking();
    }
    if (elapsed.compareTo(limit) >= 0) {
      return Optional.of(
          "the builder was stopped after %s; raise --index-build-timeout if it needs longer"
              .formatted(ValueType.DURATION.format(limit)));
    }
    return idle.compareTo(LONGEST_IDLE) < 0
        ? Optional.empty()
        : Optional.of(
            "the builder was stopped, since it did no work for %d minutes; run again"
                .formatted(LONGEST_IDLE.toMinutes()));
  }
}

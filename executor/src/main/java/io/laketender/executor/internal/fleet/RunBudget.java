package io.laketender.executor.internal.fleet;

import io.laketender.core.option.Options;
import io.laketender.core.policy.ScheduleOptions;
import io.laketender.executor.internal.concurrent.Ticker;
import io.laketender.executor.internal.run.Target;
import io.laketender.executor.internal.runtime.Allowance;
import io.laketender.executor.internal.runtime.Settings;
import java.time.Clock;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.OptionalLong;

/** The time and the bytes that one run has left for all its tables. */
final class RunBudget {
  private final Clock clock;
  private final Ticker ticker;

  private final Optional<Duration> time;
  private OptionalLong began = OptionalLong.empty();
  private long bytes;

  RunBudget(Settings settings, Options run) {
    clock = settings.clock();
    ticker = settings.ticker();

    time = run.get(ScheduleOptions.MAX_RUN_TIME);
    bytes = run.get(ScheduleOptions.MAX_RUN_BYTES).orElse(Long.MAX_VALUE);
  }

  /** Why work with these options may not start now, if so. */
  Optional<String> obstacleTo(Options options) {
    if (!isOpen(options)) {
      return Optional.of("this is outside its windows");
    }
    return isOutOfTime() ? Optional.of("max_run_time is spent") : Optional.empty();
  }

  /** Time counts from the first work, so that a long survey cannot use it all up. */
  private boolean isOutOfTime() {
    long now = ticker.nanoTime();
    began = OptionalLong.of(began.orElse(now));
    return time.filter(limit -> Duration.ofNanos(now - began.getAsLong()).compareTo(limit) >= 0)
        .isPresent();
  }

  private boolean isOpen(Options options) {
    ZoneId zone = options.get(ScheduleOptions.TIME_ZONE).orElse(ZoneOffset.UTC);
    return options
        .get(ScheduleOptions.WINDOWS)
        .map(windows -> windows.contain(LocalDateTime.ofInstant(clock.instant(), zone)))
        .orElse(true);
  }

  /** This budget as the compactions of these tables see it. */
  Allowance of(Target.Selection selection) {
    return new Allowance() {
      @Override
      public long bytesFor(String table) {
        return obstacleTo(selection.optionsOf(table)).isPresent() ? 0 : bytes;
      }

      @Override
      public void spend(long spent) {
        bytes = Math.max(0, bytes - spent);
      }
    };
  }
}

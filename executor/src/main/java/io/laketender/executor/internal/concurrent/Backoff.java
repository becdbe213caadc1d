package io.laketender.executor.internal.concurrent;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** Pauses that double from try to try, with jitter so that racing callers drift apart. */
public record Backoff(Ticker ticker) {
  private static final long FIRST_MILLIS = 50;
  private static final long LONGEST_MILLIS = 10_000;

  /** Waits after the given number of failed tries. */
  public void pause(int failedTries) {
    long millis = Math.min(LONGEST_MILLIS, FIRST_MILLIS << Math.min(failedTries - 1, 16));
    ticker.sleep(Duration.ofMillis(ThreadLocalRandom.current().nextLong(millis / 2, millis + 1)));
  }
}

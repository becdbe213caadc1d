package io.laketender.executor.internal.storage;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.StorageException;
import io.laketender.executor.internal.concurrent.Ticker;
import java.time.Duration;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Notices that a store has gone silent, so that a run with a thousand calls to go does not sit out
 * a thousand deadlines. One timeout is not enough: a stalled commit must still be read back.
 */
final class Outage {
  private static final int TIMEOUTS_IN_A_ROW = 2;
  private static final Duration REST = Duration.ofSeconds(30);

  private final Ticker ticker;
  private int timeouts;
  private long lastTimeout;
  private @Nullable StorageException lastFailure;

  Outage(Ticker ticker) {
    this.ticker = ticker;
  }

  synchronized void timedOut(StorageException failure) {
    timeouts++;
    lastTimeout = ticker.nanoTime();
    lastFailure = failure;
  }

  synchronized void answered() {
    timeouts = 0;
  }

  /** Repeats the last failure, until the store is worth another try. */
  synchronized void failIfOngoing(Location location) {
    if (lastFailure != null
        && timeouts >= TIMEOUTS_IN_A_ROW
        && ticker.nanoTime() - lastTimeout < REST.toNanos()) {
      StorageException failure = lastFailure.at(location);
      Stream.of(lastFailure.getSuppressed()).forEach(failure::addSuppressed);
      throw failure;
    }
  }
}

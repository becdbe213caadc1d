package io.laketender.core.storage;

import java.util.concurrent.CancellationException;

/** Paces the deletes of all targets together, retries included. Thread-safe. */
@FunctionalInterface
public interface DeleteLimiter {
  /** The rate of a limiter that has none, or does not know it. */
  long UNLIMITED = Long.MAX_VALUE;

  /**
   * Waits until one request may delete this many objects.
   *
   * @throws CancellationException if the thread is interrupted, which it stays marked as
   */
  void acquire(int objects);

  /** About how many objects it lets through in a second. Requests are sized to suit that. */
  default long perSecond() {
    return UNLIMITED;
  }
}

package io.laketender.executor.internal.concurrent;

import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;

/** Elapsed time and waiting, which tests replace. */
public interface Ticker {
  Ticker SYSTEM =
      new Ticker() {
        @Override
        public long nanoTime() {
          return System.nanoTime();
        }

        @Override
        public void sleepUntil(long nanoTime) {
          try {
            TimeUnit.NANOSECONDS.sleep(nanoTime - System.nanoTime());
          } catch (InterruptedException e) {
            throw Interrupts.cancellation(e);
          }
        }
      };

  long nanoTime();

  /** Throws {@link CancellationException} if the thread is interrupted meanwhile. */
  void sleepUntil(long nanoTime);

  default void sleep(Duration duration) {
    sleepUntil(nanoTime() + duration.toNanos());
  }
}

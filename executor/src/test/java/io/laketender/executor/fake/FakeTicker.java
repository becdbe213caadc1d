package io.laketender.executor.fake;

import io.laketender.executor.internal.concurrent.Interrupts;
import io.laketender.executor.internal.concurrent.Ticker;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** Time that passes only when someone waits. */
public final class FakeTicker implements Ticker {
  private final AtomicLong nanos = new AtomicLong();

  @Override
  public long nanoTime() {
    return nanos.get();
  }

  @Override
  public void sleepUntil(long nanoTime) {
    Interrupts.throwIfInterrupted();
    nanos.accumulateAndGet(nanoTime, Math::max);
  }

  public Duration elapsed() {
    return Duration.ofNanos(nanos.get());
  }
}

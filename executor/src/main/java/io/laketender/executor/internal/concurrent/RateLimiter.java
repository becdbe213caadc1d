package io.laketender.executor.internal.concurrent;

import io.laketender.core.storage.DeleteLimiter;

/** Spaces out permits evenly among all threads. Idle time earns no burst. */
public final class RateLimiter implements DeleteLimiter {

  private final long perSecond;
  private final Ticker ticker;
  private long nextFree;

  public RateLimiter(long perSecond, Ticker ticker) {
    this.perSecond = perSecond;
    this.ticker = ticker;
    this.nextFree = ticker.nanoTime();
  }

  @Override
  public long perSecond() {
    return perSecond;
  }

  /** Waits until the permits handed out before are paid for. */
  @Override
  public void acquire(int permits) {
    if (perSecond != UNLIMITED) {
      ticker.sleepUntil(reserve(permits));
    }
  }

  private synchronized long reserve(int permits) {
    long now = ticker.nanoTime();
    long turn = nextFree - now > 0 ? nextFree : now;
    nextFree = turn + (long) Math.ceil(permits * 1e9 / perSecond);
    return turn;
  }
}

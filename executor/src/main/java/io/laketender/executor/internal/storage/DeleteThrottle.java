package io.laketender.executor.internal.storage;

import io.laketender.core.storage.DeleteLimiter;
import io.laketender.executor.internal.concurrent.RateLimiter;
import io.laketender.executor.internal.concurrent.Ticker;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The limits on one target's deletes: the shared one on objects, and its own on requests. */
public final class DeleteThrottle {
  // Requests worth a tenth of a second keep the rate even over any whole second.
  private static final int REQUESTS_PER_SECOND_AT_LEAST = 10;

  private final DeleteLimiter objects;
  private final Ticker ticker;
  private final List<RateLimiter> requests = new CopyOnWriteArrayList<>();

  public DeleteThrottle(DeleteLimiter objects, Ticker ticker) {
    this.objects = objects;
    this.ticker = ticker;
  }

  /** Runs a cleanup under a table's stored limit on requests per second. */
  public void limitingRequests(long perSecond, Runnable cleanup) {
    RateLimiter limiter = new RateLimiter(perSecond, ticker);
    requests.add(limiter);
    try {
      cleanup.run();
    } finally {
      requests.remove(limiter);
    }
  }

  /** How many objects of a store with this batch size the limits let through in a second. */
  long objectsPerSecond(int storeBatchSize) {
    long requestLimit =
        requests.stream().mapToLong(RateLimiter::perSecond).min().orElse(RateLimiter.UNLIMITED);
    return Math.min(
        objects.perSecond(), Math.min(requestLimit, Integer.MAX_VALUE) * storeBatchSize);
  }

  int requestSize(int storeBatchSize) {
    return (int)
        Math.max(1, Math.min(storeBatchSize, objects.perSecond() / REQUESTS_PER_SECOND_AT_LEAST));
  }

  void awaitTurn(int objectsInRequest) {
    requests.forEach(limiter -> limiter.acquire(1));
    objects.acquire(objectsInRequest);
  }
}

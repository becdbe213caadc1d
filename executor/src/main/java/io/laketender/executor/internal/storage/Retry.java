package io.laketender.executor.internal.storage;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.StorageException;
import io.laketender.executor.internal.concurrent.Backoff;
import io.laketender.executor.internal.concurrent.Interrupts;
import java.io.Serial;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Repeats the calls of one store after transient failures: for about ten seconds if they fail
 * quickly, and for no more than {@link #DEADLINE} after the first failure if they fail slowly.
 */
final class Retry {
  private static final Logger LOG = LoggerFactory.getLogger(Retry.class);
  private static final int TRIES = 9;
  private static final Duration DEADLINE = Duration.ofSeconds(25);
  private static final Duration NOTICEABLE = Duration.ofSeconds(5);

  private final Backoff backoff;
  private final Outage outage;

  Retry(Backoff backoff) {
    this.backoff = backoff;
    this.outage = new Outage(backoff.ticker());
  }

  static boolean isTransient(StorageException failure) {
    return failure.kind() == StorageException.Kind.TRANSIENT;
  }

  /** Repeats a request to the service. */
  <T> T request(Location location, Supplier<T> call) {
    outage.failIfOngoing(location);
    T result = repeat(call, () -> 0);
    outage.answered();
    return result;
  }

  /** The same for a write, whose failure is permanent only if it is sure not to have landed. */
  boolean conditionalWrite(Location location, Supplier<Boolean> write) {
    AtomicInteger tries = new AtomicInteger();
    try {
      return request(
          location,
          () -> {
            tries.incrementAndGet();
            return write.get();
          });
    } catch (StorageException e) {
      if (tries.get() <= 1 || isTransient(e)) {
        throw e;
      }
      // However definite the last refusal, an earlier try may have landed.
      throw new StorageException(
          StorageException.Kind.TRANSIENT,
          location,
          "a write got no answer, and its retry failed: " + e.getMessage(),
          e);
    }
  }

  /** Repeats a call that may just use a buffer, so that its success says nothing of the service. */
  <T> T get(Supplier<T> call) {
    return repeat(call, () -> 0);
  }

  /** The same, counting only the tries since {@code progress} last changed. */
  void run(Runnable call, LongSupplier progress) {
    repeat(
        () -> {
          call.run();
          return call;
        },
        progress);
  }

  /** Keeps work from starting that could only wait for a silent store. */
  void failDuringOutage(Location location) {
    outage.failIfOngoing(location);
  }

  private <T> T repeat(Supplier<T> call, LongSupplier progress) {
    long start = now();
    long firstFailure = start;
    boolean logged = false;
    for (int tries = 1; ; tries++) {
      long before = progress.getAsLong();
      try {
        return call.get();
      } catch (StorageException e) {
        throwUnlessWorthATry(e);
        if (tries == 1 || progress.getAsLong() != before) {
          tries = 1;
          firstFailure = now();
        }
        giveUpIfDue(e, tries, Duration.ofNanos(now() - firstFailure));
        if (!logged && now() - start >= NOTICEABLE.toNanos()) {
          LOG.warn("Still trying: {}", e.getMessage());
          logged = true;
        }
        LOG.debug("Try {} failed: {}", tries, e.getMessage());
        backoff.pause(tries);
      }
    }
  }

  private static void throwUnlessWorthATry(StorageException failure) {
    // An append may read through this same layer, which must not multiply the tries.
    if (!isTransient(failure)
        || Stream.of(failure.getSuppressed()).anyMatch(GaveUp.class::isInstance)) {
      throw failure;
    }
    Interrupts.throwIfInterrupted();
  }

  private void giveUpIfDue(StorageException failure, int tries, Duration sinceFirstFailure) {
    boolean late = sinceFirstFailure.compareTo(DEADLINE) >= 0;
    if (late || tries == TRIES) {
      failure.addSuppressed(new GaveUp(tries));
      if (late) {
        outage.timedOut(failure);
      }
      throw failure;
    }
  }

  private long now() {
    return backoff.ticker().nanoTime();
  }

  private static final class GaveUp extends Exception {
    @Serial private static final long serialVersionUID = 1L;

    GaveUp(int tries) {
      super("gave up after " + tries + " tries", null, false, false);
    }
  }
}

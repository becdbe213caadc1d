package io.laketender.executor.internal.storage;

import io.laketender.core.storage.StorageException;
import io.laketender.executor.internal.concurrent.Backoff;
import java.io.Serial;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Repeats a storage call after transient failures, for about ten seconds. */
record Retry(Backoff backoff) {
  static final int TRIES = 9;

  static boolean isTransient(StorageException failure) {
    return failure.kind() == StorageException.Kind.TRANSIENT;
  }

  <T> T get(Supplier<T> call) {
    for (int tries = 1; ; tries++) {
      try {
        return call.get();
      } catch (StorageException e) {
        pauseOrGiveUp(e, tries);
      }
    }
  }

  /** Counts only the tries since {@code progress} last changed. */
  void run(Runnable call, LongSupplier progress) {
    int tries = 0;
    while (true) {
      long before = progress.getAsLong();
      try {
        call.run();
        return;
      } catch (StorageException e) {
        tries = progress.getAsLong() == before ? tries + 1 : 1;
        pauseOrGiveUp(e, tries);
      }
    }
  }

  private void pauseOrGiveUp(StorageException failure, int tries) {
    // An append may read through this same layer, which must not multiply the tries.
    if (!isTransient(failure)
        || Stream.of(failure.getSuppressed()).anyMatch(GaveUp.class::isInstance)) {
      throw failure;
    }
    if (tries == TRIES) {
      failure.addSuppressed(new GaveUp());
      throw failure;
    }
    backoff.pause(tries);
  }

  private static final class GaveUp extends Exception {
    @Serial private static final long serialVersionUID = 1L;

    GaveUp() {
      super("gave up after " + TRIES + " tries", null, false, false);
    }
  }
}

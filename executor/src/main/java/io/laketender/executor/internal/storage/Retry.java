package io.laketender.executor.internal.storage;

import io.laketender.core.storage.StorageException;
import io.laketender.executor.internal.concurrent.Backoff;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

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
    if (!isTransient(failure) || tries == TRIES) {
      throw failure;
    }
    backoff.pause(tries);
  }
}

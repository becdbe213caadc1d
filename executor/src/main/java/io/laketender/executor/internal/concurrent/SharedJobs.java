package io.laketender.executor.internal.concurrent;

import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Jobs that any number of threads take in order, until none is left or one has failed. */
final class SharedJobs {
  private final Iterator<Runnable> waiting;
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
  private int running;
  private @Nullable Throwable failure;

  SharedJobs(List<Runnable> jobs) {
    waiting = jobs.iterator();
  }

  void work() {
    for (Runnable job = take(); job != null; job = take()) {
      try {
        Interrupts.throwIfInterrupted();
        job.run();
      } catch (RuntimeException | Error e) {
        fail(e);
      } finally {
        finishOne();
      }
    }
  }

  synchronized void fail(Throwable cause) {
    if (failure == null) {
      failure = cause;
    }
  }

  void awaitStarted() {
    Interrupts.join(ended);
  }

  private synchronized @Nullable Runnable take() {
    if (failure == null && waiting.hasNext()) {
      running++;
      return waiting.next();
    }
    if (running == 0 && failure == null) {
      ended.complete(true);
    } else if (running == 0) {
      ended.completeExceptionally(new CompletionException(failure));
    }
    return null;
  }

  private synchronized void finishOne() {
    running--;
  }
}

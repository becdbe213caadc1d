package io.laketender.core.concurrent;

import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** Jobs that a caller and its helpers take in order, until none is left or one has failed. */
final class SharedJobs {
  private final Iterator<Runnable> waiting;
  private final Set<Thread> working = new HashSet<>();
  private @Nullable Throwable failure;
  private boolean cancelled;

  SharedJobs(List<Runnable> jobs) {
    waiting = jobs.iterator();
  }

  /** A helper's part. */
  void work() {
    for (Runnable job = take(); job != null; job = take()) {
      try {
        job.run();
      } catch (RuntimeException | Error e) {
        fail(e);
      }
    }
  }

  /** The caller's part: works, waits for the helpers' jobs, and throws the first failure. */
  void finish() {
    work();
    Throwable first = awaitHelpers();
    if (first instanceof Error error) {
      throw error;
    }
    if (first instanceof RuntimeException exception) {
      throw exception;
    }
  }

  /** Starts no further job, and interrupts those that are running: once, so they can tidy up. */
  synchronized void cancel() {
    if (!cancelled) {
      cancelled = true;
      fail(new CancellationException("the run was cancelled"));
      working.forEach(Thread::interrupt);
    }
  }

  private synchronized void fail(Throwable cause) {
    if (failure == null) {
      failure = cause;
    }
  }

  private synchronized @Nullable Runnable take() {
    Thread thread = Thread.currentThread();
    working.remove(thread);
    if (waiting.hasNext() && thread.isInterrupted()) {
      cancel();
    }
    if (failure != null || !waiting.hasNext()) {
      notifyAll();
      return null;
    }
    working.add(thread);
    return waiting.next();
  }

  private synchronized @Nullable Throwable awaitHelpers() {
    boolean interrupted = false;
    while (!working.isEmpty()) {
      try {
        wait();
      } catch (InterruptedException e) {
        interrupted = true;
        cancel();
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    return failure;
  }
}

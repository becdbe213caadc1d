package io.laketender.index.lance.internal.remap;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs one list of jobs, a few at a time. A failure or an interrupt stops them all. */
final class Lanes {
  private final int width;
  private final Runnable outerCheckpoint;
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

  Lanes(int width, Runnable outerCheckpoint) {
    this.width = width;
    this.outerCheckpoint = outerCheckpoint;
  }

  /** For the jobs to call now and then. It throws once they are to stop. */
  void checkpoint() {
    outerCheckpoint.run();
    if (failure.get() != null || Thread.currentThread().isInterrupted()) {
      throw cancellation();
    }
  }

  /** Returns the results in order, or throws the first failure, once no job is running. */
  <T> List<T> run(List<Supplier<T>> jobs) {
    Map<Integer, T> results = new ConcurrentSkipListMap<>();
    AtomicInteger next = new AtomicInteger();
    Runnable lane =
        () -> {
          try {
            for (int job; (job = next.getAndIncrement()) < jobs.size(); ) {
              checkpoint();
              results.put(job, jobs.get(job).get());
            }
          } catch (RuntimeException | Error e) {
            failure.compareAndSet(null, e);
          }
        };
    List<Thread> helpers =
        Stream.generate(() -> new Thread(lane, "laketender-remap")).limit(width - 1).toList();
    helpers.forEach(Thread::start);
    lane.run();
    helpers.forEach(this::await);
    Throwable first = failure.get();
    if (first instanceof Error error) {
      throw error;
    }
    if (first instanceof RuntimeException exception) {
      throw exception;
    }
    return List.copyOf(results.values());
  }

  private void await(Thread helper) {
    try {
      helper.join();
    } catch (InterruptedException e) {
      failure.compareAndSet(null, cancellation());
      await(helper);
      Thread.currentThread().interrupt();
    }
  }

  private static CancellationException cancellation() {
    return new CancellationException("the remap was cancelled");
  }
}

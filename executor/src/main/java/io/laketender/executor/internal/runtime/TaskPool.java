package io.laketender.executor.internal.runtime;

import io.laketender.core.concurrent.ThreadPool;
import io.laketender.core.concurrent.Workers;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.storage.ObjectStore;
import io.laketender.executor.internal.concurrent.Interrupts;
import io.laketender.executor.internal.storage.TaskStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The threads and the memory of one stretch of file work, and the signal that stops it. */
public final class TaskPool implements AutoCloseable {
  // Below this a task could hardly hold a page of each column, so fewer run at once instead.
  private static final long SMALLEST_SHARE = 16 << 20;

  private final Resources resources;

  private final int lanes;
  private final int threadsPerLane;
  private final ThreadPool threads;
  private final Workers workers;
  private final Object changed = new Object();
  private @Nullable Throwable failure;
  private volatile boolean stopped;

  /** A pool for this many jobs. Threads that no job occupies help with the parts of the others. */
  public TaskPool(Resources resources, Options options, int jobs) {
    this.resources = resources;
    int count =
        options
            .get(CommonOptions.NUM_THREADS)
            .map(Math::toIntExact)
            .orElse(Runtime.getRuntime().availableProcessors());
    long shares = resources.settings().memoryLimit() / SMALLEST_SHARE;
    lanes = (int) Math.max(1, Math.min(shares, Math.min(count, jobs)));
    threadsPerLane = count / lanes;
    threads = new ThreadPool("laketender-worker", count);
    workers = resources.events().carriedBy(threads);
  }

  public TaskStore newStore() {
    return new TaskStore(
        resources.store(), TaskContext.uploadShareOf(share().forBuffers()), this::throwIfStopped);
  }

  /** The context of one job, which tells {@code progress} of the rows it has done. */
  public TaskContext context(ObjectStore store, LongConsumer progress) {
    return new TaskContext(
        store,
        workers,
        resources.io(),
        threadsPerLane,
        share(),
        resources.settings().temporaryFolder(),
        rows -> {
          throwIfStopped();
          resources.events().stillWorking();
          progress.accept(rows);
        },
        "");
  }

  private Memory share() {
    return resources.settings().memory().sharedBy(lanes);
  }

  /** Runs a job for each item, and waits for the results. */
  public <T, R> List<R> map(List<T> items, Function<T, R> job) {
    return start(items.stream().<Supplier<R>>map(item -> () -> job.apply(item)).toList()).stream()
        .map(Supplier::get)
        .toList();
  }

  /** Starts the jobs in order, in the background. The first failure stops the rest. */
  public <T> List<Supplier<T>> start(List<Supplier<T>> jobs) {
    List<Runnable> running = new ArrayList<>();
    List<Supplier<T>> results = new ArrayList<>();
    for (Supplier<T> job : jobs) {
      AtomicReference<@Nullable T> result = new AtomicReference<>();
      running.add(() -> run(job, result));
      results.add(() -> await(result));
    }
    workers.execute(() -> orFail(() -> workers.run(running, lanes)));
    return results;
  }

  private <T> void run(Supplier<T> job, AtomicReference<@Nullable T> result) {
    orFail(
        () -> {
          throwIfStopped();
          T value = job.get();
          synchronized (changed) {
            result.set(value);
            changed.notifyAll();
          }
        });
  }

  private void orFail(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException | Error e) {
      synchronized (changed) {
        failure = Objects.requireNonNullElse(failure, e);
        stopped = true;
        changed.notifyAll();
      }
    }
  }

  private <T> T await(AtomicReference<@Nullable T> result) {
    synchronized (changed) {
      try {
        while (true) {
          T value = result.get();
          if (value != null) {
            return value;
          }
          if (failure != null) {
            throw Interrupts.rethrow(failure);
          }
          changed.wait();
        }
      } catch (InterruptedException e) {
        throw Interrupts.cancellation(e);
      }
    }
  }

  private void throwIfStopped() {
    if (stopped) {
      throw Interrupts.cancellation();
    }
  }

  /** Stops the jobs, and returns once none is running. */
  @Override
  public void close() {
    stopped = true;
    threads.close();
  }
}

package io.laketender.storage.s3;

import com.google.common.base.Throwables;
import io.laketender.core.storage.Location;
import java.util.Collection;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** The threads on which the pieces of large reads and writes travel side by side. */
final class Transfers implements AutoCloseable {
  static final int THREADS = 32;

  private final ThreadPoolExecutor pool =
      new ThreadPoolExecutor(
          THREADS,
          THREADS,
          30,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(),
          task -> {
            Thread thread = new Thread(task, "laketender-s3");
            thread.setDaemon(true);
            return thread;
          });

  Transfers() {
    pool.allowCoreThreadTimeOut(true);
  }

  <T> Transfer<T> start(Location object, Supplier<T> request) {
    FutureTask<T> task = new FutureTask<>(request::get);
    return new Transfer<>(object, task, CompletableFuture.runAsync(task, pool));
  }

  /** Breaks transfers off, and waits until none of them uses its buffer. */
  static void cancel(Collection<? extends Transfer<?>> transfers) {
    transfers.forEach(transfer -> transfer.task().cancel(true));
    transfers.forEach(transfer -> transfer.ended().join());
  }

  @Override
  public void close() {
    pool.shutdown();
  }

  /** A request that is under way. */
  record Transfer<T>(Location object, FutureTask<T> task, CompletableFuture<?> ended) {
    /** An interrupt ends the wait, but only {@link Transfers#cancel} ends the request. */
    T await() {
      try {
        return task.get();
      } catch (ExecutionException e) {
        Throwables.throwIfUnchecked(Objects.requireNonNull(e.getCause()));
        throw new IllegalStateException(e);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw S3Failures.interrupted(object, e);
      } catch (CancellationException e) {
        throw S3Failures.interrupted(object, e);
      }
    }
  }
}

package io.laketender.storage.s3;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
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

  <T> CompletableFuture<T> start(Supplier<T> transfer) {
    return CompletableFuture.supplyAsync(transfer, pool);
  }

  /** Waits through interrupts, because a running transfer still uses its buffer. */
  static <T> T await(CompletableFuture<T> transfer) {
    try {
      return transfer.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  @Override
  public void close() {
    pool.shutdown();
  }
}

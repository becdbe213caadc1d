package io.laketender.core.concurrent;

import java.util.List;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Workers on a fixed number of daemon threads, which start when needed and end when idle. */
public final class ThreadPool implements Workers, AutoCloseable {
  private static final int IDLE_SECONDS = 30;

  private final ThreadPoolExecutor pool;

  /** At most {@code threads} jobs of one call run at once, the caller's included. */
  public ThreadPool(String name, int threads) {
    AtomicInteger started = new AtomicInteger();
    ThreadFactory factory =
        job -> {
          Thread thread = new Thread(job, name + "-" + started.incrementAndGet());
          thread.setDaemon(true);
          return thread;
        };
    pool =
        new ThreadPoolExecutor(
            threads, threads, IDLE_SECONDS, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), factory);
    pool.allowCoreThreadTimeOut(true);
  }

  @Override
  public void execute(Runnable job) {
    pool.execute(job);
  }

  @Override
  public void run(List<Runnable> jobs, int width) {
    SharedJobs shared = new SharedJobs(jobs);
    Runnable helper = shared::work;
    int helpers = Math.min(Math.min(width, jobs.size()), pool.getMaximumPoolSize()) - 1;
    try {
      for (int count = 0; count < helpers; count++) {
        pool.execute(helper);
      }
    } catch (RejectedExecutionException closed) {
      shared.cancel();
    }
    try {
      shared.finish();
    } finally {
      if (helpers > 0) {
        pool.getQueue().removeIf(helper::equals);
      }
    }
  }

  /** Interrupts the running jobs and waits for them, so that none is still writing afterwards. */
  @Override
  public void close() {
    pool.shutdownNow();
    boolean interrupted = false;
    while (!pool.isTerminated()) {
      try {
        pool.awaitTermination(1, TimeUnit.MINUTES);
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}

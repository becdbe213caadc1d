package io.laketender.executor.internal.concurrent;

import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** A fixed number of daemon threads, which start when needed and end when idle. */
public final class Workers implements Executor, AutoCloseable {
  private static final int IDLE_SECONDS = 30;

  private final ThreadPoolExecutor pool;

  public Workers(String name, int threads) {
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

  /**
   * Runs jobs on this thread and on idle workers, {@code width} at once at most. It never waits for
   * a worker to become free, so calls may nest. Waits for all jobs that started, then throws the
   * first failure.
   */
  public void inParallel(List<Runnable> jobs, int width) {
    SharedJobs shared = new SharedJobs(jobs);
    Runnable helper = shared::work;
    int helpers = Math.min(width, jobs.size()) - 1;
    try {
      for (int count = 0; count < helpers; count++) {
        pool.execute(helper);
      }
    } catch (RejectedExecutionException closed) {
      shared.fail(Interrupts.cancellation());
    }
    shared.work();
    if (helpers > 0) {
      pool.getQueue().removeIf(helper::equals);
    }
    shared.awaitStarted();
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

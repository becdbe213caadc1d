package io.laketender.format.parquet.internal.copy;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Lets workers take numbered jobs, do them side by side, and hand in the results in order. One
 * result more than there are workers may be under way, so that an early worker need not wait.
 */
final class Turns {
  private final int jobs;
  private final int mostUnderWay;
  private final Map<Integer, Runnable> ready = new HashMap<>();
  private int workers;
  private int taken;
  private int handedIn;
  private boolean abandoned;

  Turns(int jobs, int mostUnderWay) {
    this.jobs = jobs;
    this.mostUnderWay = mostUnderWay;
  }

  /**
   * One worker's loop: it prepares a job, and then runs what any job returned whose turn has come.
   * If a worker fails, the others stop at their next step.
   */
  void work(IntFunction<Runnable> prepare) {
    join();
    try {
      for (int job = take(); job >= 0; job = take()) {
        for (Runnable due = leave(job, prepare.apply(job)); due != null; due = passTurn()) {
          due.run();
        }
      }
    } catch (RuntimeException | Error e) {
      abandon();
      throw e;
    }
  }

  private synchronized void join() {
    workers++;
  }

  private synchronized int take() {
    try {
      while (!abandoned
          && taken < jobs
          && taken - handedIn >= Math.min(workers + 1, mostUnderWay)) {
        wait();
      }
      return abandoned || taken == jobs ? -1 : taken++;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("interrupted");
    }
  }

  private synchronized @Nullable Runnable leave(int job, Runnable handIn) {
    ready.put(job, handIn);
    return due();
  }

  private synchronized @Nullable Runnable passTurn() {
    handedIn++;
    notifyAll();
    return due();
  }

  private @Nullable Runnable due() {
    return abandoned ? null : ready.remove(handedIn);
  }

  private synchronized void abandon() {
    abandoned = true;
    notifyAll();
  }
}

package io.laketender.format.parquet.internal;

import java.util.concurrent.CancellationException;
import java.util.function.IntFunction;

/** Lets workers take numbered jobs, do them side by side, and hand in the results in order. */
final class Turns {
  private final int jobs;
  private int taken;
  private int handedIn;
  private boolean abandoned;

  Turns(int jobs) {
    this.jobs = jobs;
  }

  /**
   * One worker's loop: it prepares a job, then runs what that returned in the job's turn. If any
   * worker fails, the others stop at their next step.
   */
  void work(IntFunction<Runnable> prepare) {
    try {
      for (int job = take(); job >= 0; job = take()) {
        Runnable handIn = prepare.apply(job);
        if (awaitTurn(job)) {
          handIn.run();
          passTurn();
        }
      }
    } catch (RuntimeException | Error e) {
      abandon();
      throw e;
    }
  }

  private synchronized int take() {
    return abandoned || taken == jobs ? -1 : taken++;
  }

  private synchronized boolean awaitTurn(int job) {
    try {
      while (handedIn < job && !abandoned) {
        wait();
      }
      return !abandoned;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("interrupted");
    }
  }

  private synchronized void passTurn() {
    handedIn++;
    notifyAll();
  }

  private synchronized void abandon() {
    abandoned = true;
    notifyAll();
  }
}

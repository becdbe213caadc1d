package io.laketender.executor.internal.concurrent;

import static com.google.common.util.concurrent.Uninterruptibles.getUninterruptibly;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** Runs a step that should not be cut short on a thread of its own, out of an interrupt's reach. */
public final class Shield {
  private Shield() {}

  /**
   * Returns the step's result. An interrupt of the caller sets {@code interrupted}, and the step
   * has {@code grace} to finish from then on. After that it is interrupted too, and after as long
   * again it is left behind. Further interrupts change nothing: one shutdown often sends several.
   *
   * @throws CancellationException in place of any failure of a step that was cut short
   */
  public static <T> T run(
      String threadName, Duration grace, AtomicBoolean interrupted, Supplier<T> step) {
    FutureTask<T> task = new FutureTask<>(step::get);
    Thread thread = new Thread(task, threadName);
    thread.setDaemon(true);
    thread.start();
    try {
      return task.get();
    } catch (ExecutionException e) {
      throw failureOf(e);
    } catch (InterruptedException e) {
      interrupted.set(true);
      return finish(task, thread, grace);
    } finally {
      if (interrupted.get()) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private static <T> T finish(FutureTask<T> task, Thread thread, Duration grace) {
    try {
      return Objects.requireNonNull(getUninterruptibly(task, grace));
    } catch (ExecutionException e) {
      throw failureOf(e);
    } catch (TimeoutException e) {
      thread.interrupt();
    }
    try {
      return Objects.requireNonNull(getUninterruptibly(task, grace));
    } catch (ExecutionException | TimeoutException e) {
      throw Interrupts.cancellation(e);
    }
  }

  private static RuntimeException failureOf(ExecutionException e) {
    return Interrupts.rethrow(Objects.requireNonNullElse(e.getCause(), e));
  }
}

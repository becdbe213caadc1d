package io.laketender.executor.internal.concurrent;

import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** Turns an interrupt into a cancellation, and shields the steps that must not be cut short. */
public final class Interrupts {
  private Interrupts() {}

  public static CancellationException cancellation() {
    return new CancellationException("the run was cancelled");
  }

  /** The exception for a wait that was interrupted. The thread stays marked as interrupted. */
  public static CancellationException cancellation(InterruptedException cause) {
    Thread.currentThread().interrupt();
    CancellationException cancellation = cancellation();
    cancellation.initCause(cause);
    return cancellation;
  }

  public static void throwIfInterrupted() {
    if (Thread.currentThread().isInterrupted()) {
      throw cancellation();
    }
  }

  /** Tidies up after an interrupt, which would otherwise fail the first I/O call. */
  public static void despiteEarlierInterrupt(Runnable tidying) {
    boolean interrupted = Thread.interrupted();
    try {
      tidying.run();
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /**
   * Runs a step to its end on a thread of its own, which no interrupt of this one reaches. The step
   * can ask whether there has been one.
   */
  public static <T> T shielded(String threadName, Function<BooleanSupplier, T> step) {
    AtomicBoolean interrupted = new AtomicBoolean();
    CompletableFuture<T> outcome =
        CompletableFuture.supplyAsync(
            () -> step.apply(interrupted::get), job -> new Thread(job, threadName).start());
    try {
      return outcome.get();
    } catch (ExecutionException e) {
      return join(outcome);
    } catch (InterruptedException e) {
      interrupted.set(true);
      Thread.currentThread().interrupt();
      return join(outcome);
    }
  }

  /** Waits for a result through any interrupt, and throws a failure as it was thrown. */
  public static <T> T join(CompletableFuture<T> future) {
    try {
      return future.join();
    } catch (CompletionException e) {
      throw rethrow(Objects.requireNonNullElse(e.getCause(), e));
    }
  }

  /** Throws another thread's failure on this one. */
  public static RuntimeException rethrow(Throwable failure) {
    if (failure instanceof Error error) {
      throw error;
    }
    throw failure instanceof RuntimeException unchecked
        ? unchecked
        : new IllegalStateException(failure);
  }
}

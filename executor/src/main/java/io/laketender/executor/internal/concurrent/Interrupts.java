package io.laketender.executor.internal.concurrent;

import java.util.concurrent.CancellationException;

/** Turns an interrupt into a cancellation. */
public final class Interrupts {
  private Interrupts() {}

  public static CancellationException cancellation() {
    return new CancellationException("the run was cancelled");
  }

  /** The exception for a wait that was interrupted. The thread stays marked as interrupted. */
  public static CancellationException cancellation(Exception cause) {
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

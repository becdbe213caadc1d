package io.laketender.simulation;

import java.time.Duration;
import java.time.Instant;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Lets one maintainer's calls through one at a time, and only as many as it is told to. */
final class Gate {
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  private Thread owner;
  private int depth;
  private int permits;
  private boolean readsAreFree;
  private int held;
  private boolean ended;

  /** Returns once the maintainer has ended, or is stopped before the call after these. */
  synchronized void allow(int calls, boolean countChangesOnly) {
    permits = calls;
    readsAreFree = countChangesOnly;
    held = 0;
    notifyAll();
    await(() -> ended || (held > 0 && owner == null));
    readsAreFree = false;
  }

  <T> T pass(boolean changes, Supplier<T> call) {
    enter(changes);
    try {
      return call.get();
    } finally {
      leave();
    }
  }

  synchronized void enter(boolean changes) {
    if (owner != Thread.currentThread()) {
      await(() -> owner == null && admits(changes));
      owner = Thread.currentThread();
    }
    depth++;
  }

  synchronized void leave() {
    if (--depth == 0) {
      owner = null;
      notifyAll();
    }
  }

  synchronized void end() {
    ended = true;
    notifyAll();
  }

  synchronized boolean hasEnded() {
    return ended;
  }

  private boolean admits(boolean changes) {
    if (readsAreFree && !changes) {
      return true;
    }
    if (permits > 0) {
      permits--;
      return true;
    }
    if (held++ == 0) {
      notifyAll();
    }
    return false;
  }

  /** An interrupt is kept for the maintainer to notice, as after a call that was in flight. */
  private void await(BooleanSupplier condition) {
    Instant deadline = Instant.now().plus(PATIENCE);
    boolean interrupted = false;
    while (!condition.getAsBoolean()) {
      if (Instant.now().isAfter(deadline)) {
        throw new AssertionError("a maintainer hangs");
      }
      try {
        wait(PATIENCE.toMillis());
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}

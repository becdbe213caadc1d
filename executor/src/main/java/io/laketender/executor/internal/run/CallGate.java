package io.laketender.executor.internal.run;

import io.laketender.executor.internal.concurrent.Interrupts;
import io.laketender.executor.internal.event.Listeners;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;

/**
 * Lets calls in until it is closed. Closing cancels those that are running, and what they use is
 * released only once the last has tidied up and left.
 */
final class CallGate {
  private final String subject;
  private final Runnable release;
  private final List<Thread> callers = new ArrayList<>();
  private final Set<Thread> cancelled = new HashSet<>();
  private final CountDownLatch released = new CountDownLatch(1);
  private boolean closed;

  CallGate(String subject, Runnable release) {
    this.subject = subject;
    this.release = release;
  }

  <T> T pass(Supplier<T> call) {
    enter();
    try {
      return call.get();
    } finally {
      if (leave()) {
        release();
      }
    }
  }

  /** Throws unless a call may start. Within one that closing has overtaken, that cancels it. */
  synchronized void requireOpen() {
    if (closed) {
      throw callers.contains(Thread.currentThread())
          ? Interrupts.cancellation()
          : new IllegalStateException(subject + " is closed");
    }
  }

  /** Waits for the release, unless this thread is part of a call or is interrupted. */
  void close() {
    if (shut()) {
      release();
    } else if (!isCaller() && !Listeners.isNotifying()) {
      try {
        released.await();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private synchronized void enter() {
    requireOpen();
    callers.add(Thread.currentThread());
  }

  /** Returns whether it falls to this thread to release. */
  private synchronized boolean leave() {
    Thread thread = Thread.currentThread();
    callers.remove(thread);
    if (!callers.contains(thread) && cancelled.remove(thread)) {
      // The thread is its owner's, who did not interrupt it.
      Thread.interrupted();
    }
    return closed && callers.isEmpty();
  }

  /** Returns whether it falls to this thread to release. */
  private synchronized boolean shut() {
    if (closed) {
      return false;
    }
    closed = true;
    callers.stream().filter(caller -> !caller.isInterrupted()).forEach(cancelled::add);
    cancelled.forEach(Thread::interrupt);
    return callers.isEmpty();
  }

  private synchronized boolean isCaller() {
    return callers.contains(Thread.currentThread());
  }

  private void release() {
    try {
      release.run();
    } finally {
      released.countDown();
    }
  }
}

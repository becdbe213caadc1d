package io.laketender.executor.fake;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.executor.internal.concurrent.Interrupts;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Lets one thread of a test wait for another. */
public final class Waiting {
  private Waiting() {}

  /** Fails the test after a generous time, and reports an interrupt as a cancellation. */
  public static void await(CountDownLatch latch) {
    try {
      assertThat(latch.await(30, TimeUnit.SECONDS)).as("the other thread arrived").isTrue();
    } catch (InterruptedException e) {
      throw Interrupts.cancellation(e);
    }
  }

  public static void meet(CountDownLatch everyone) {
    everyone.countDown();
    await(everyone);
  }
}

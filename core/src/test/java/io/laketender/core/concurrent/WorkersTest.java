package io.laketender.core.concurrent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class WorkersTest {
  private final ThreadPool workers = new ThreadPool("test", 4);

  @AfterEach
  void close() {
    Thread.interrupted();
    workers.close();
  }

  @Test
  void mapsInOrderEvenWhenCallsNestDeeperThanThereAreThreads() {
    List<Integer> items = IntStream.range(0, 20).boxed().toList();

    List<List<Integer>> products =
        workers.map(items, 20, row -> workers.map(items, 20, column -> row * column));

    assertThat(products.get(1)).isEqualTo(items);
    assertThat(products).extracting(row -> row.get(1)).isEqualTo(items);
  }

  @Test
  void startsNoJobAfterAFailureAndThrowsItUnwrapped() {
    AtomicInteger started = new AtomicInteger();
    Error failure = new OutOfMemoryError("full");
    Runnable failing =
        () -> {
          throw failure;
        };

    assertThatThrownBy(() -> workers.run(List.of(failing, started::incrementAndGet), 1))
        .isSameAs(failure);
    assertThat(started).hasValue(0);
  }

  @Test
  void passesTheCallersInterruptOnAndWaitsForTheJobs() {
    Thread caller = Thread.currentThread();
    CountDownLatch started = new CountDownLatch(3);
    AtomicInteger interrupted = new AtomicInteger();
    Runnable job =
        () -> {
          try {
            started.countDown();
            started.await();
            if (Thread.currentThread().equals(caller)) {
              caller.interrupt();
            } else {
              new CountDownLatch(1).await();
            }
          } catch (InterruptedException e) {
            interrupted.incrementAndGet();
          }
        };

    assertThatThrownBy(() -> workers.run(List.of(job, job, job)))
        .isInstanceOf(CancellationException.class);
    assertThat(interrupted).hasValue(2);
    assertThat(caller.isInterrupted()).isTrue();
  }

  @Test
  void aSecondInterruptDoesNotReachAJobThatIsTidyingUp() {
    Thread caller = Thread.currentThread();
    CompletableFuture<Void> helping = new CompletableFuture<>();
    AtomicInteger tidied = new AtomicInteger();
    Runnable job =
        () -> {
          if (Thread.currentThread().equals(caller)) {
            helping.join();
            return;
          }
          helping.complete(null);
          caller.interrupt();
          if (isInterruptedWithin(Duration.ofMinutes(1))) {
            caller.interrupt();
            tidied.addAndGet(isInterruptedWithin(Duration.ofMillis(100)) ? 0 : 1);
          }
        };

    assertThatThrownBy(() -> workers.run(List.of(job, job)))
        .isInstanceOf(CancellationException.class);
    assertThat(tidied).hasValue(1);
  }

  @Test
  void preparesAheadOfASlowJobAsFarAsAllowedAndHandsInInOrder() {
    List<Integer> handedIn = new CopyOnWriteArrayList<>();
    CompletableFuture<Void> thirdPrepared = new CompletableFuture<>();

    workers.runInOrder(
        6,
        3,
        job -> {
          switch (job) {
            case 0 -> thirdPrepared.orTimeout(1, TimeUnit.MINUTES).join();
            case 2 -> thirdPrepared.complete(null);
            case 3 -> assertThat(handedIn).isNotEmpty();
            default -> {}
          }
          return () -> handedIn.add(job);
        });

    assertThat(handedIn).containsExactly(0, 1, 2, 3, 4, 5);
  }

  private static boolean isInterruptedWithin(Duration time) {
    try {
      Thread.sleep(time.toMillis());
      return false;
    } catch (InterruptedException e) {
      return true;
    }
  }
}

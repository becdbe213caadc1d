package io.laketender.format.parquet.internal.copy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class TurnsTest {
  @Test
  void aWorkerGoesAheadOfASlowOneAsFarAsAllowed() {
    Turns turns = new Turns(6, 3);
    List<Integer> handedIn = new ArrayList<>();
    CompletableFuture<Void> thirdPrepared = new CompletableFuture<>();
    IntFunction<Runnable> prepare =
        job -> {
          switch (job) {
            case 0 -> thirdPrepared.orTimeout(1, TimeUnit.MINUTES).join();
            case 2 -> thirdPrepared.complete(null);
            case 3 -> assertThat(handedIn.size()).isPositive();
            default -> {}
          }
          return () -> handedIn.add(job);
        };

    CompletableFuture<Void> other =
        CompletableFuture.runAsync(() -> turns.work(prepare), job -> new Thread(job).start());
    turns.work(prepare);
    other.join();

    assertThat(handedIn).containsExactly(0, 1, 2, 3, 4, 5);
  }
}

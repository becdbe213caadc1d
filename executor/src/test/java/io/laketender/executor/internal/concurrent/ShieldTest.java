package io.laketender.executor.internal.concurrent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.LaketenderException;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ShieldTest {
  private static final Duration SHORT = Duration.ofMillis(20);

  private final Thread caller = Thread.currentThread();

  private final AtomicBoolean interrupted = new AtomicBoolean();

  @AfterEach
  void staysInterrupted() {
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void letsAStepFinishWithinItsGraceHoweverOftenTheCallerIsInterrupted() {
    String result =
        Shield.run(
            "test",
            Duration.ofMinutes(1),
            interrupted,
            () -> {
              for (int count = 0; count < 3; count++) {
                caller.interrupt();
                do {
                  Ticker.SYSTEM.sleep(SHORT);
                } while (!interrupted.get());
              }
              return "done";
            });

    assertThat(result).isEqualTo("done");
  }

  @Test
  void distrustsTheFailureOfAStepThatItCutShort() {
    assertThatThrownBy(
            () ->
                Shield.run(
                    "test",
                    SHORT,
                    interrupted,
                    () -> {
                      caller.interrupt();
                      try {
                        Ticker.SYSTEM.sleep(Duration.ofHours(1));
                        return "slept";
                      } catch (CancellationException e) {
                        throw new LaketenderException("nothing was committed", e);
                      }
                    }))
        .isExactlyInstanceOf(CancellationException.class);
  }

  @Test
  void leavesBehindAStepThatIgnoresInterrupts() {
    CompletableFuture<String> answer = new CompletableFuture<>();

    assertThatThrownBy(
            () ->
                Shield.run(
                    "test",
                    SHORT,
                    interrupted,
                    () -> {
                      caller.interrupt();
                      return answer.join();
                    }))
        .isInstanceOf(CancellationException.class);
    answer.complete("late");
  }
}

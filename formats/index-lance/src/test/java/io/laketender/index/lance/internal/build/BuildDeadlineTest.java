package io.laketender.index.lance.internal.build;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.event.RunEvent;
import io.laketender.core.table.RunMonitor;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class BuildDeadlineTest implements RunMonitor {
  private static final Duration SECOND = Duration.ofSeconds(1);

  private final BuildDeadline deadline = new BuildDeadline(Duration.ofHours(24), this);
  private Duration work = Duration.ZERO;
  private int signsOfLife;

  @Test
  void aSlowBuildGoesOnUntilItsTimeIsUp() {
    assertThat(pass(Duration.ofHours(24).minus(SECOND), Duration.ofMillis(20))).isEmpty();
    assertThat(signsOfLife).isGreaterThan(1000);

    assertThat(pass(SECOND, SECOND)).get().asString().contains("--index-build-timeout");
  }

  @Test
  void aBuilderThatOnlyIdlesIsGivenUp() {
    assertThat(pass(Duration.ofHours(1), SECOND.multipliedBy(2))).isEmpty();
    signsOfLife = 0;

    assertThat(pass(Duration.ofMinutes(4), Duration.ofMillis(2))).isEmpty();
    assertThat(pass(Duration.ofMinutes(1), Duration.ofMillis(2)))
        .get()
        .asString()
        .contains("no work");
    assertThat(signsOfLife).isZero();
  }

  @Test
  void timeThatTheMachineSleptDoesNotCount() {
    assertThat(deadline.after(Duration.ofDays(2), Optional.of(work))).isEmpty();
  }

  @Test
  void withoutFiguresFromTheSystemOnlyTheTimeoutCounts() {
    for (int second = 0; second < 3600; second++) {
      assertThat(deadline.after(SECOND, Optional.empty())).isEmpty();
    }
  }

  private Optional<String> pass(Duration time, Duration workPerSecond) {
    Optional<String> verdict = Optional.empty();
    for (long second = 0; second < time.toSeconds() && verdict.isEmpty(); second++) {
      work = work.plus(workPerSecond);
      verdict = deadline.after(SECOND, Optional.of(work));
    }
    return verdict;
  }

  @Override
  public void stillWorking() {
    signsOfLife++;
  }

  @Override
  public void committed(RunEvent.Committed.Reason reason, long version) {}

  @Override
  public Optional<String> runId() {
    return Optional.empty();
  }
}

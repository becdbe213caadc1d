package io.laketender.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.BiConsumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** One {@code optimize}, stopped at each of its calls in turn. */
class EveryCallTest {
  private final Tally tally = new Tally();

  @ParameterizedTest
  @CsvSource({"LANCE, STORAGE_CALL", "DUCKLAKE, STORAGE_CALL", "DUCKLAKE, CATALOG_COMMIT"})
  void afterACrashEveryVersionReadsWholeAndTheNextRunFinishes(Format format, Fault.Scope scope) {
    Set<List<Object>> states = new HashSet<>();
    atEveryCall(
        format,
        Fault.Effect.CRASH,
        scope,
        (simulation, run) -> {
          // Crashes with only reads between them leave the same table, which need be recovered only
          // once.
          if (states.add(List.of(simulation.world().versions(), simulation.files().size()))) {
            simulation.recover();
          }
        });
  }

  @ParameterizedTest
  @EnumSource
  void aCancelledRunLeavesNoUncommittedFile(Format format) {
    atEveryCall(
        format,
        Fault.Effect.CANCEL,
        Fault.Scope.STORAGE_WRITE,
        (simulation, run) -> {
          assertThat(run.failures()).singleElement().isInstanceOf(CancellationException.class);
          assertThat(simulation.neverCommitted()).isEmpty();
        });
  }

  @ParameterizedTest
  @EnumSource
  void aFullDiskFailsTheRunAndLeavesNoUncommittedFile(Format format) {
    atEveryCall(
        format,
        Fault.Effect.FILL_DISK,
        Fault.Scope.STORAGE_WRITE,
        (simulation, run) -> {
          assertThat(run.failures())
              .isNotEmpty()
              .allSatisfy(failure -> assertThat(failure).hasMessageContaining("injected failure"));
          assertThat(simulation.neverCommitted()).isEmpty();
        });
  }

  @ParameterizedTest
  @EnumSource
  void aRunThatDiesKeepsTheBatchesThatItHasCommitted(Format format) {
    try (Simulation simulation = new Simulation(format, new Dice(1), tally)) {
      long before = simulation.world().versions().last();
      Fault.Scope commits =
          format == Format.LANCE ? Fault.Scope.MANIFEST_PUT : Fault.Scope.CATALOG_COMMIT;

      Run run = simulation.optimize(List.of(new Fault(Fault.Effect.CRASH, commits, 1, 0)));

      assertThat(run.hasCrashed()).isTrue();
      assertThat(simulation.world().versions().last()).isEqualTo(before + 1);
    }
  }

  private void atEveryCall(
      Format format, Fault.Effect effect, Fault.Scope scope, BiConsumer<Simulation, Run> check) {
    for (int call = 0; ; call++) {
      try (Simulation simulation = new Simulation(format, new Dice(1), tally)) {
        Run run = simulation.optimize(List.of(new Fault(effect, scope, call, 0)));
        if (run.struck().isEmpty()) {
          assertThat(run.failures()).isEmpty();
          assertThat(call).as("calls in a whole run").isGreaterThanOrEqualTo(5);
          return;
        }
        check.accept(simulation, run);
      } catch (AssertionError e) {
        throw new AssertionError("at call " + call + ": " + e.getMessage(), e);
      }
    }
  }
}

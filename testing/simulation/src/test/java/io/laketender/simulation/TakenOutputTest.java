package io.laketender.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.table.ducklake.DuckLakeOptions;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A cleanup that spares no unknown file runs while a compaction has yet to commit. */
class TakenOutputTest {
  @ParameterizedTest
  @EnumSource
  void aFileThatWasCheckedAndThenDeletedIsNotCommitted(Format format) {
    try (Simulation simulation = new Simulation(format, new Dice(1), new Tally())) {
      Options oneCommit =
          simulation.world().thoroughCompaction().without(CommonOptions.COMMIT_BATCH_BYTES);
      if (format == Format.DUCKLAKE) {
        // Four files of some 400 bytes make two tasks.
        simulation.world().beginAppend();
        simulation.world().beginAppend();
        simulation.letPass(Duration.ZERO);
        oneCommit =
            oneCommit
                .with(DuckLakeOptions.TARGET_FILE_SIZE, 600)
                .with(DuckLakeOptions.COMPACT_ONLY, DuckLakeOptions.Compaction.MERGE);
      }
      Options options = oneCommit;
      Run compaction =
          simulation.start(
              Policy.KEEP_ALL, List.of(), opened -> opened.compact(options).failures());
      // It stops before its next change, so the first task's file is checked by then.
      while (simulation.neverCommitted().isEmpty()) {
        assertThat(simulation.advance(compaction, 1, true)).isFalse();
      }
      simulation.store().delete(List.copyOf(simulation.neverCommitted()));

      simulation.advance(compaction, Integer.MAX_VALUE, false);

      assertThat(compaction.failures())
          .singleElement()
          .asString()
          .contains("was deleted before it could be committed");
      assertThat(simulation.neverCommitted()).isEmpty();
    }
  }
}

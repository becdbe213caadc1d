package io.laketender.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.report.OptimizationReport;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A writer updates one row more often than a run can rewrite the fragment that holds it. */
class HotRowTest {
  @ParameterizedTest
  @EnumSource
  void whatTheWriterDoesNotTouchIsMerged(Format format) {
    try (Simulation simulation = new Simulation(format, new Dice(1), new Tally())) {
      List<OptimizationReport> reports = new ArrayList<>();
      Options options = Policy.A_WEEK.options().with(CommonOptions.NUM_THREADS, 1L);
      Run run =
          simulation.start(
              Policy.A_WEEK,
              List.of(),
              opened -> {
                reports.add(opened.optimize(options));
                return reports.get(0).failures();
              });

      do {
        simulation.world().updateHotRow();
      } while (!simulation.advance(run, 3, true));

      assertThat(run.failures()).isEmpty();
      assertThat(reports.get(0).compaction().tables())
          .flatMap(CompactionReport.Table::rewrites)
          .anyMatch(rewrite -> rewrite.sources().size() > 1);
      simulation.judge();
    }
  }
}

package io.laketender.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.option.Options;
import io.laketender.core.report.CompactionReport;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A Lance commit that stalls between reading the latest version and writing the next. */
class StalledCommitTest {
  private final Simulation simulation = new Simulation(Format.LANCE, new Dice(1), new Tally());
  private final List<CompactionReport> reports = new ArrayList<>();

  @Test
  void itDoesNotPassForCommittedUnderANumberThatHasExpiredMeanwhile() {
    long stalled = simulation.world().versions().last() + 1;
    Run compaction = stallBeforeTheManifest();
    while (simulation.world().versions().last() <= stalled) {
      simulation.write();
    }
    Run cleanup =
        simulation.start(
            Policy.EXPIRE_ALL,
            List.of(),
            opened -> opened.cleanup(Policy.EXPIRE_ALL.options()).failures());
    simulation.advance(cleanup, Integer.MAX_VALUE, false);
    simulation.advance(compaction, 1, false);
    assertThat(simulation.model().revived()).containsExactly(stalled);

    simulation.advance(compaction, Integer.MAX_VALUE, false);

    assertThat(compaction.failures()).isEmpty();
    assertThat(simulation.model().revived()).isEmpty();
    assertThat(reports.get(0).tables().get(0).rewrites()).hasSize(1);
    assertThat(
            new LanceFiles(simulation.store())
                .manifest(simulation.world().versions().last())
                .getFragmentsList())
        .hasSize(1);
  }

  @Test
  void itStandsIfWritersHaveBuiltOnItEvenIfTheStoresTimesSayOtherwise() {
    long stalled = simulation.world().versions().last() + 1;
    Run compaction = stallBeforeTheManifest();
    simulation.advance(compaction, 1, false);
    while (simulation.world().versions().last() == stalled) {
      simulation.write();
    }
    simulation
        .store()
        .put(
            LanceFiles.manifestOf(stalled),
            simulation.store().readAll(LanceFiles.manifestOf(stalled)));

    simulation.advance(compaction, Integer.MAX_VALUE, false);

    assertThat(reports.get(0).tables().get(0).version()).isEqualTo(stalled);
  }

  /** The changes before it are the new data file and the transaction file. */
  private Run stallBeforeTheManifest() {
    Run run =
        simulation.start(
            Policy.KEEP_ALL,
            List.of(),
            opened -> {
              reports.add(opened.compact(Options.none()));
              return reports.get(0).failures();
            });
    simulation.advance(run, 2, true);
    return run;
  }
}

package io.laketender.index.lance.internal.fold;

import static io.laketender.core.report.IndexReport.Action.FOLDED;
import static io.laketender.core.report.IndexReport.Action.RETRAINED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.laketender.core.Maintenance;
import io.laketender.core.option.Options;
import io.laketender.core.report.IndexReport;
import io.laketender.core.report.InspectionReport;
import io.laketender.core.report.OptimizationReport;
import io.laketender.table.lance.LanceOptions;
import io.laketender.testsupport.lance.LanceJudge;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Merging segments frees fragments for a compaction, within the same {@code optimize}. */
class OptimizeRoundsTest {
  private static final List<Kind> KINDS = List.of(Kind.BTREE, Kind.ZONE_MAP);

  @TempDir Path folder;
  private Path table;

  @BeforeEach
  void createTable() {
    table = folder.resolve("t.lance");
    LanceJudge judge = LanceJudge.of(table).create("2.1", Rows.of(KINDS, 0, 100));
    KINDS.forEach(kind -> kind.createOn(judge));
    judge.append(Rows.of(KINDS, 100, 50));
  }

  @Test
  void nothingIsDueAfterwardsAndRetrainingHappensOnce() {
    assertThat(Calls.on(table).optimize(Calls.RETRAIN))
        .extracting(IndexReport.Index::name, IndexReport.Index::action)
        .containsExactly(
            tuple("by_btree", RETRAINED),
            tuple("by_zone_map", RETRAINED),
            tuple("by_zone_map", FOLDED));

    InspectionReport after = Calls.on(table).call(Maintenance::inspect);
    assertThat(after.tables().get(0).fragments()).hasSize(1);
    assertThat(after.maintenanceDue()).isFalse();
    new Answers(table).assertCurrentAndRight(KINDS);
  }

  @Test
  void aBudgetIsSpentOnlyOnce() {
    Options budget = Options.none().with(LanceOptions.MAX_SOURCE_FRAGMENTS, 2L);

    OptimizationReport report = Calls.on(table).call(opened -> opened.optimize(budget));

    assertThat(report.index().hasChanges()).isTrue();
    assertThat(report.compaction().fragmentsRemoved()).isZero();
  }
}

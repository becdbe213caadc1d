package io.laketender.index.lance.internal.remap;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.Maintenance;
import io.laketender.core.option.Options;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.report.IndexHealth;
import io.laketender.core.report.IndexReport;
import io.laketender.core.report.InspectionReport;
import io.laketender.core.report.Skip;
import io.laketender.testsupport.lance.LanceFixtures;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The indexes that Lance 12 wrote, and one remap that Lance 7 deferred. */
class FixturesTest {
  @TempDir Path folder;

  static Stream<Arguments> cases() {
    return LanceFixtures.names().stream()
        .filter(name -> name.contains("index"))
        .flatMap(name -> Stream.of(Exam.Judge.values()).map(judge -> Arguments.of(name, judge)))
        .filter(each -> !List.of(each.get()).equals(List.of("index_fm", Exam.Judge.LANCE_CORE)));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void queriesAnswerAsAScanDoesAfterCompaction(String name, Exam.Judge judge) {
    Path table = LanceFixtures.copy(name, folder);
    Exam exam = new Exam(judge, table);
    long indexed = Runs.LOCAL.health(table).get(0).indexedRows();

    CompactionReport.Table report = Runs.LOCAL.compactAs(judge, table);

    assertThat(report.skips())
        .extracting(Skip::reason)
        .noneMatch(reason -> reason.contains("index"));
    assertThat(Runs.LOCAL.health(table).get(0).indexedRows())
        .isEqualTo(name.equals("index_fm") ? 0 : indexed);
    Runs.LOCAL.catchUp(table);
    exam.passes(table, name.equals("index_fm") ? "text_idx" : "");
    Runs.requireNone(
        Runs.LOCAL.call(table, opened -> opened.verify(Runs.options("full=true"))).failures());
  }

  @Test
  void inspectShowsARemapThatLanceDeferredUntilTheIndexStepHasRun() {
    Path table = LanceFixtures.copy("index_scalar_deferred", folder);

    InspectionReport before = Runs.LOCAL.call(table, Maintenance::inspect);
    IndexReport report = Runs.LOCAL.call(table, opened -> opened.index(Options.none()));

    assertThat(before.maintenanceDue()).isTrue();
    assertThat(before.tables().get(0).indexes())
        .containsExactly(
            new IndexHealth("key_idx", "btree", 890, 200, 1, true),
            new IndexHealth("kind_idx", "bitmap", 890, 200, 1, true),
            new IndexHealth("labels_idx", "label_list", 890, 200, 1, true));
    assertThat(report.tables().get(0).indexes())
        .contains(new IndexReport.Index("key_idx", "btree", IndexReport.Action.CAUGHT_UP, 890, ""));
    assertThat(Runs.LOCAL.health(table)).noneMatch(IndexHealth::pendingRemap);
    new Exam(Exam.Judge.LANCE_CORE, table).passes(table);
  }
}

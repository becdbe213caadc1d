package io.laketender.index.lance.internal.fold;

import static io.laketender.core.report.IndexReport.Action.FOLDED;
import static io.laketender.core.report.IndexReport.Action.UP_TO_DATE;
import static io.laketender.index.lance.internal.fold.Tables.DISK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.report.IndexReport;
import io.laketender.core.storage.Location;
import io.laketender.testkit.CountingStore;
import io.laketender.testkit.InMemoryStore;
import io.laketender.testkit.Operation;
import io.laketender.testsupport.lance.LanceJudge;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.lance.WriteParams.WriteMode;
import org.lance.index.Index;
import org.lance.index.OptimizeOptions;

/** Every kind that is folded, side by side in one table, so that one builder serves them all. */
class FoldTest {
  /** Lance's builds take no seed. Unrefined, two of one index often differ by a third of this. */
  private static final double CHANCE_IN_RECALL = 0.06;

  @TempDir Path folder;

  @ParameterizedTest(name = "stable row ids: {0}")
  @ValueSource(booleans = {false, true})
  void newRowsGetASegmentOfTheirOwnAndTheOldOnesAreNotRead(boolean stableRowIds) {
    Path table = folder.resolve("t.lance");
    LanceJudge judge = Tables.behind(table, Kind.ALL, stableRowIds);
    List<Index> before = Tables.segments(table);
    List<String> oldFiles =
        judge.read(
            dataset ->
                dataset.getFragments().subList(0, 3).stream()
                    .map(fragment -> fragment.metadata().getFiles().get(0).getPath())
                    .toList());
    CountingStore store = new CountingStore(DISK);

    List<IndexReport.Index> outcomes = Calls.on(table).through(store).index();

    assertThat(outcomes)
        .extracting(IndexReport.Index::action, IndexReport.Index::rows, IndexReport.Index::detail)
        .hasSameSizeAs(Kind.ALL)
        .containsOnly(tuple(FOLDED, 144L, ""));
    assertThat(Tables.segments(table)).hasSize(2 * before.size()).containsAll(before);
    assertThat(store.locations(Operation.READ))
        .extracting(Location::name)
        .doesNotContainAnyElementsOf(oldFiles);
    Answers answers = new Answers(table);
    answers.assertCurrentAndRight(Kind.ALL);
    assertThat(Calls.on(table).index())
        .extracting(IndexReport.Index::action)
        .containsOnly(UP_TO_DATE);
    answers.assertCurrentAndRightInLanceDb(Kind.ALL);
  }

  @ParameterizedTest(name = "stable row ids: {0}")
  @ValueSource(booleans = {false, true})
  void anUpdatedRowIsNoLongerFoundByItsOldValue(boolean stableRowIds) {
    Path table = folder.resolve("t.lance");
    // Without the last column, Lance replaces the others in place, and rows keep their addresses.
    List<Kind> updated = stableRowIds ? Kind.ALL : Kind.ALL.subList(0, Kind.ALL.size() - 1);
    LanceJudge judge =
        LanceJudge.of(table)
            .write(
                Rows.of(Kind.ALL, 0, 2000),
                writer ->
                    writer
                        .mode(WriteMode.CREATE)
                        .maxRowsPerFile(100)
                        .enableStableRowIds(stableRowIds));
    updated.forEach(kind -> kind.createOn(judge));
    judge.update(Rows.of(updated, LongStream.range(0, 20).toArray(), 5003, Rows::vector));

    List<IndexReport.Index> outcomes = Calls.on(table).index();

    assertThat(outcomes).hasSameSizeAs(updated).allMatch(outcome -> outcome.action() == FOLDED);
    new Answers(table).assertCurrentAndRight(updated);
    new Answers(table).assertCurrentAndRightInLanceDb(updated);
  }

  @Test
  void aPluggedInStoreIsOptimizedAndKeepsItsRecall() {
    Path original = folder.resolve("t.lance");
    Tables.behind(original, Kind.ALL, false).delete("id >= 400 AND id < 800");
    Path byLance = folder.resolve("by-lance.lance");
    Tables.copy(DISK, Location.of(original), DISK, Location.of(byLance));
    LanceJudge.of(byLance)
        .change(
            dataset ->
                dataset.optimizeIndices(
                    OptimizeOptions.builder()
                        .indexNames(Kind.VECTORS.stream().map(Kind::column).toList())
                        .numIndicesToMerge(1)
                        .build()));
    InMemoryStore store = new InMemoryStore();
    Location remote = Location.parse("acme://bucket/t.lance");
    Tables.copy(DISK, Location.of(original), store, remote);

    List<IndexReport.Index> outcomes =
        new Calls(store, remote, folder.resolve("temporary"))
            .optimize(Options.none().withText(CommonOptions.OLDER_THAN, "0"));

    assertThat(outcomes).hasSameSizeAs(Kind.ALL).allMatch(outcome -> outcome.action() == FOLDED);
    Path table = folder.resolve("back.lance");
    Tables.copy(store, remote, DISK, Location.of(table));
    Answers answers = new Answers(table);
    answers.assertCurrentAndRight(Kind.ALL);
    for (Kind kind : Kind.VECTORS) {
      assertThat(answers.recall(kind, Rows::vector))
          .as("%s", kind)
          .isGreaterThan(0.5)
          .isGreaterThanOrEqualTo(
              new Answers(byLance).recall(kind, Rows::vector) - CHANCE_IN_RECALL);
    }
    answers.assertCurrentAndRightInLanceDb(Kind.ALL);
  }
}

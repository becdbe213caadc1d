package io.laketender.index.lance.internal.remap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.plan.RewriteResult;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.report.Skip;
import io.laketender.core.storage.Location;
import io.laketender.core.table.CommitOutcome;
import io.laketender.table.lance.index.SegmentEntries;
import io.laketender.table.lance.index.TableIndexes;
import io.laketender.table.lance.proto.IndexSegment;
import io.laketender.testkit.CountingStore;
import io.laketender.testkit.FaultyStore;
import io.laketender.testkit.Operation;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceJudge;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.lance.Dataset;
import org.lance.index.OptimizeOptions;
import org.roaringbitmap.RoaringBitmap;

/** Another writer commits after our remap is written, and just before our manifest. */
class RacesTest {
  private static final long UNINDEXED = 200;

  @TempDir static Path originals;
  private static Path original;
  private static Exam exam;

  @TempDir Path folder;
  private Path table;
  private LanceJudge lance;
  private final FaultyStore store = new FaultyStore(Runs.LOCAL.store());
  private final Runs ours = new Runs(store);

  @BeforeAll
  static void writeTable() {
    original = Corpus.neglected(originals.resolve("t.lance"), "btree", "labels", "text");
    exam = new Exam(Exam.Judge.LANCE_CORE, original);
  }

  @BeforeEach
  void copyTable() {
    table = Runs.copy(original, folder.resolve("t.lance"));
    lance = LanceJudge.of(table);
  }

  @ParameterizedTest
  @CsvSource({"false, false", "true, true", "false, true", "true, false"})
  void twoCompactionsOfDifferentFragmentsLoseNoCoverage(boolean oursDefers, boolean theirsDefers) {
    List<RewriteResult> first =
        Runs.LOCAL.rewrite(table, Corpus.TARGET, "defer_index_remap=" + oursDefers).subList(0, 1);
    List<RewriteResult> second =
        Runs.LOCAL.rewrite(table, Corpus.TARGET, "defer_index_remap=" + theirsDefers).subList(1, 3);
    beforeOurCommit(() -> Runs.LOCAL.commit(table, second));

    assertThat(ours.commit(table, first).rewrites()).hasSize(1);

    assertThat(Runs.indexes(table).deferred())
        .hasSize((oursDefers ? 1 : 0) + (theirsDefers ? 1 : 0));
    assertRight(UNINDEXED);
    Runs.LOCAL.catchUp(table);
    assertRight(UNINDEXED);
    assertNoLeak();
  }

  @Test
  void aFoldThatLandsFirstIsRemappedInPlaceOfTheIndexThatItReplaced() {
    beforeOurCommit(() -> lance.change(RacesTest::fold));

    assertThat(ours.compact(table, Corpus.TARGET).rewrites()).hasSize(4);

    assertRight(0);
    assertNoLeak();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFoldThatBeganBeforeOurCommitFails(boolean defer) {
    try (Dataset slow = lance.open()) {
      ours.compact(table, Corpus.TARGET, "defer_index_remap=" + defer);

      assertThatThrownBy(() -> fold(slow)).hasMessageContaining("conflict");
    }
    assertRight(UNINDEXED);
  }

  @Test
  void aTaskThatIsDroppedAfterTheRemapLeavesNoTraceInTheIndex() {
    List<RewriteResult> results = Runs.LOCAL.rewrite(table, Corpus.TARGET);
    beforeOurCommit(() -> lance.delete("id = 1201"));

    CompactionReport.Table report = ours.commit(table, results);

    assertThat(report.rewrites()).hasSize(3);
    assertThat(report.skips())
        .singleElement()
        .extracting(Skip::reason)
        .asString()
        .contains("rows deleted");
    assertRight(UNINDEXED);
    assertNoLeak();
  }

  @Test
  void aSteadyAppenderCostsOneMoreRemapAndNoMore() {
    AtomicLong next = new AtomicLong(20_000);
    // It wins against the first commit, loses to the reservation, and then wins three times more.
    Runnable append = () -> lance.append(Corpus.rows(next.getAndAdd(10), 10));
    beforeOurCommit(append);
    store.on(Operation.PUT_IF_ABSENT).at(RacesTest::isManifest).after(2).times(3).first(append);
    CountingStore counted = new CountingStore(store);

    new Runs(counted).compact(table, Corpus.TARGET);

    assertThat(counted.locations(Operation.CREATE))
        .filteredOn(file -> file.name().equals("page_data.lance"))
        .hasSize(2);
    assertRight(UNINDEXED + 40);
    assertNoLeak();
  }

  @Test
  void anIndexThatComesToCoverPartOfATaskMakesItConflict() {
    List<RewriteResult> results = Runs.LOCAL.rewrite(table, Corpus.TARGET);
    TableIndexes indexes = Runs.indexes(table);
    IndexSegment segment = indexes.segments().get(0);
    RoaringBitmap coverage = indexes.coverage(segment);
    coverage.remove(1);
    Runs.LOCAL
        .table(table)
        .replace(indexes, List.of(segment), List.of(SegmentEntries.covering(segment, coverage)));

    CompactionReport.Table report = ours.commit(table, results);

    assertThat(report.skips())
        .singleElement()
        .extracting(Skip::reason)
        .asString()
        .contains("only some");
    exam.passes(table);
  }

  @Test
  void aCommitWhoseReplyIsLostKeepsItsIndexFiles() {
    store.on(Operation.PUT_IF_ABSENT).at(RacesTest::isManifest).times(1).loseReply();

    ours.compact(table, Corpus.TARGET);

    assertRight(UNINDEXED);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCommitThatExpiresBeforeItIsReadBackKeepsItsIndexFiles(boolean catchesUp) {
    if (catchesUp) {
      Runs.LOCAL.compact(table, Corpus.TARGET, "defer_index_remap=true");
    }
    String manifest = Long.toUnsignedString(~(lance.version() + 1)) + ".manifest";
    store.on(Operation.PUT_IF_ABSENT).at(RacesTest::isManifest).times(1).loseReply();
    store
        .on(Operation.READ)
        .at(file -> file.name().equals(manifest))
        .times(1)
        .first(
            () -> {
              lance.change(dataset -> dataset.updateConfig(Map.of("owner", "search")));
              Runs.LOCAL.call(table, opened -> opened.cleanup(Runs.options("older_than=0")));
            });

    if (catchesUp) {
      assertThatThrownBy(() -> ours.catchUp(table)).hasMessageContaining("read back");
    } else {
      ours.compact(table, Corpus.TARGET);
    }

    assertThat(store.injected()).isEqualTo(2);
    assertRight(UNINDEXED);
  }

  @Test
  void aCatchUpThatIsCancelledAsItLandsKeepsItsIndexFiles() {
    Runs.LOCAL.compact(table, Corpus.TARGET, "defer_index_remap=true");
    store.on(Operation.PUT_IF_ABSENT).at(RacesTest::isManifest).times(1).loseReply();
    long version = lance.version() + 1;
    String manifest = Long.toUnsignedString(-1 - version) + ".manifest";
    store
        .on(Operation.READ)
        .at(file -> file.name().equals(manifest))
        .first(
            () -> {
              throw new CancellationException("cancelled");
            });

    assertThatThrownBy(() -> ours.catchUp(table)).hasMessage("cancelled");

    assertThat(lance.version()).isEqualTo(version);
    assertRight(UNINDEXED);
  }

  @Test
  void aCatchUpStartsAgainAfterAnotherDeferredCompaction() {
    Runs.LOCAL.compact(table, Corpus.TARGET, "defer_index_remap=true");
    beforeOurCommit(() -> Runs.LOCAL.compact(table, "defer_index_remap=true"));

    assertThat(ours.catchUp(table)).hasSize(3);

    assertThat(Runs.indexes(table).reuseEntry()).isEmpty();
    assertRight(UNINDEXED);
    assertNoLeak();
  }

  @Test
  void aCatchUpGivesUpAFragmentWhoseValuesAreReplacedMeanwhile() {
    Runs.LOCAL.compact(table, Corpus.TARGET, "defer_index_remap=true");
    Schema schema =
        new Schema(
            List.of(
                Field.notNullable("id", MinorType.BIGINT.getType()),
                Field.nullable("btree", MinorType.INT.getType())));
    beforeOurCommit(
        () -> lance.update(Batches.of(schema, new long[] {1201}, id -> new Object[] {id, -1})));

    ours.catchUp(table);

    assertThat(lance.scan(scan -> scan.filter("btree < 0").columns(List.of("id"))))
        .containsExactly(List.of(1201L));
    exam.passes(table);
  }

  @Test
  void aSegmentThatLacksRowsWhichARestoreBroughtBackIsNotCommitted() {
    long before = lance.version();
    lance.delete("id = 3");
    TableIndexes builtOn = Runs.indexes(table);
    lance.atVersion(before).change(Dataset::restore);
    List<IndexSegment> segment = builtOn.segments().subList(0, 1);

    assertThat(Runs.LOCAL.table(table).replace(builtOn, segment, segment))
        .isEqualTo(new CommitOutcome.Conflicted("an earlier version was restored meanwhile"));
  }

  @Test
  void tasksUnderOneSegmentCommitTogetherWhateverTheBatchSize() {
    long before = lance.version();

    ours.compact(table, Corpus.TARGET, "commit_batch_bytes=1");

    // One version for the three indexed tasks, and one for the other.
    assertThat(lance.version()).isEqualTo(before + 2);
  }

  private void beforeOurCommit(Runnable rival) {
    store.on(Operation.PUT_IF_ABSENT).at(RacesTest::isManifest).times(1).first(rival);
  }

  private static boolean isManifest(Location file) {
    return file.name().endsWith(".manifest");
  }

  private static void fold(Dataset dataset) {
    dataset.optimizeIndices(OptimizeOptions.builder().numIndicesToMerge(1).build());
  }

  private void assertRight(long unindexedRows) {
    assertThat(Runs.LOCAL.health(table))
        .hasSize(3)
        .allMatch(index -> index.unindexedRows() == unindexedRows);
    exam.passes(table);
  }

  /** This cleanup spares what no version ever named, as a lost attempt's files would be. */
  private void assertNoLeak() {
    Runs.requireNone(
        Runs.LOCAL.call(table, opened -> opened.cleanup(Runs.options("older_than=0"))).failures());
    assertThat(Runs.unusedFolders(table)).isEmpty();
  }
}

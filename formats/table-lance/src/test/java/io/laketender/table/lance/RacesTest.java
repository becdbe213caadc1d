package io.laketender.table.lance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.PlanFiles;
import io.laketender.core.Maintenance;
import io.laketender.core.option.Options;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.report.Failure;
import io.laketender.core.storage.Location;
import io.laketender.storage.local.LocalStore;
import io.laketender.testkit.FaultyStore;
import io.laketender.testkit.Operation;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceJudge;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.lance.Dataset;
import org.lance.WriteParams.WriteMode;
import org.lance.compaction.CompactionOptions;
import org.lance.schema.SqlExpressions;

/** Commits by real Lance, before ours, after it and at the same moment. */
class RacesTest {
  private static final String TWO_TASKS = "target_rows_per_fragment=20";

  @TempDir Path folder;
  private final FaultyStore store = new FaultyStore(new LocalStore(false));
  private final Runs faulty = Runs.LOCAL.on(store);
  private Path table;
  private LanceJudge lance;

  @BeforeEach
  void fourFragments() {
    table = folder.resolve("events.lance");
    lance = Tables.withFragments(table, 10, 10, 10, 10);
  }

  /** What another writer does, and how many of two finished tasks can be committed after it. */
  enum Rival {
    APPEND(2, lance -> lance.append(Batches.sample(100, 5))),
    CONFIG(2, lance -> lance.change(dataset -> dataset.updateConfig(Map.of("owner", "search")))),
    DROP_COLUMN(2, lance -> lance.change(dataset -> dataset.dropColumns(List.of("name")))),
    DELETE(1, lance -> lance.delete("id = 3")),
    DELETE_FRAGMENT(1, lance -> lance.delete("id < 10")),
    UPDATE(1, lance -> lance.update(scores(35))),
    ADD_COLUMN(0, lance -> lance.change(RacesTest::addColumn)),
    INDEX(0, lance -> lance.change(Tables::indexIds)),
    COMPACT(0, LanceJudge::compact),
    RESTORE(1, lance -> lance.atVersion(3).change(Dataset::restore)),
    OVERWRITE(
        0,
        lance ->
            lance.write(
                Batches.sample(7, 40),
                writer -> writer.mode(WriteMode.OVERWRITE).maxRowsPerFile(10)));

    final int survivors;
    final Consumer<LanceJudge> commit;

    Rival(int survivors, Consumer<LanceJudge> commit) {
      this.survivors = survivors;
      this.commit = commit;
    }
  }

  @ParameterizedTest
  @EnumSource
  void onlyTheTasksThatARivalTouchedAreDroppedAndACleanupRemovesTheirOutput(Rival rival) {
    List<RewriteResult> results = Runs.LOCAL.rewrite(table, TWO_TASKS);
    rival.commit.accept(lance);
    List<List<Object>> rows = Tables.byId(lance.scan());

    CompactionReport.Table report = Runs.LOCAL.commit(table, results);

    assertThat(report.rewrites()).hasSize(rival.survivors);
    Runs.LOCAL.cleanup(table, "delete_unverified=true");
    assertThat(Tables.byId(lance.scanAndTake())).isEqualTo(rows);
    assertNoStrayFiles();
  }

  @ParameterizedTest
  @EnumSource
  void aRivalThatTakesOurVersionNumberLosesNothing(Rival rival) {
    List<List<Object>> rows = new ArrayList<>();
    store
        .on(Operation.PUT_IF_ABSENT)
        .at(Tables::isManifest)
        .times(1)
        .first(
            () -> {
              rival.commit.accept(lance);
              rows.addAll(Tables.byId(lance.scan()));
            });

    faulty.compact(table, TWO_TASKS);

    assertThat(Tables.byId(lance.scanAndTake())).isNotEmpty().isEqualTo(rows);
    // Both new files hold a column that was dropped meanwhile.
    assertThat(Runs.LOCAL.plan(table, TWO_TASKS)).hasSize(rival == Rival.DROP_COLUMN ? 2 : 0);
    assertNoStrayFiles();
  }

  @Test
  void aDeleteStaysEvenIfItsVersionHasExpiredByTheTimeOfOurCommit() {
    List<RewriteResult> results = Runs.LOCAL.rewrite(table);
    lance.delete("id = 3").append(Batches.sample(100, 1));
    Runs.LOCAL.cleanup(table, "older_than=0");

    assertThat(Runs.LOCAL.commit(table, results).rewrites()).isEmpty();
    assertThat(lance.scan(scan -> scan.filter("id = 3"))).isEmpty();
  }

  @Test
  void aRestoredColumnThatWasNotCopiedIsAConflict() {
    lance.change(dataset -> dataset.dropColumns(List.of("name")));
    List<RewriteResult> results = Runs.LOCAL.rewrite(table);
    lance.atVersion(4).change(Dataset::restore);

    assertThat(Runs.LOCAL.commit(table, results).rewrites()).isEmpty();
    assertThat(lance.scan().get(0)).containsExactly(0L, "row-0", 0.0);
  }

  @Test
  void aDeleteThatBeganBeforeOurCommitAndLandsAfterItStillDeletes() {
    try (Dataset slow = lance.open()) {
      Runs.LOCAL.compact(table);
      slow.delete("id = 3");
    }

    assertThat(lance.scanAndTake()).hasSize(39).noneMatch(row -> row.get(0).equals(3L));
  }

  @Test
  void aColumnRefreshThatBeganBeforeOurCommitAndLandsAfterItKeepsItsValues() {
    try (Dataset slow = lance.open()) {
      Runs.LOCAL.compact(table);
      LanceJudge.update(slow, scores(35));
    }

    assertThat(lance.scan(scan -> scan.filter("id = 35")))
        .containsExactly(List.of(35L, "row-35", -35.0));
    assertThat(lance.scanAndTake()).hasSize(40);
  }

  @Test
  void aColumnOrCompactionThatBeganBeforeOurCommitFailsInsteadOfUndoingIt() {
    List<List<Object>> rows = lance.scan();
    try (Dataset adding = lance.open();
        Dataset compacting = lance.open()) {
      Runs.LOCAL.compact(table);

      assertThatThrownBy(() -> addColumn(adding)).hasMessageContaining("conflict");
      assertThatThrownBy(() -> compacting.compact(CompactionOptions.builder().build()))
          .hasMessageContaining("conflict");
    }
    assertThat(lance.scanAndTake()).isEqualTo(rows);
  }

  @Test
  void aLostReplyIsSettledByReadingBack() {
    store.on(Operation.PUT_IF_ABSENT).at(Tables::isManifest).times(1).loseReply();

    assertThat(faulty.compact(table).rewrites()).hasSize(1);

    assertThat(store.injected()).isOne();
    assertThat(lance.version()).isEqualTo(5);
    assertThat(lance.scanAndTake()).hasSize(40);
    assertNoStrayFiles();
  }

  @Test
  void aCommitThatCannotBeReadBackAtFirstIsFoundLaterAndNothingIsDeleted() {
    Predicate<Location> ours = file -> file.name().equals("18446744073709551610.manifest");
    store.on(Operation.PUT_IF_ABSENT).at(ours).times(1).loseReply();
    store.on(Operation.STAT, Operation.READ).at(ours).times(1).fail();

    assertThat(faulty.compact(table).rewrites()).hasSize(1);

    assertThat(store.injected()).isEqualTo(2);
    assertThat(lance.version()).isEqualTo(5);
    assertThat(lance.scanAndTake()).hasSize(40);
  }

  @Test
  void aRefusedCommitLeavesTheTableAsItWas() {
    Map<String, Long> before = Tables.files(table);
    store.on(Operation.PUT_IF_ABSENT).at(Tables::isManifest).fail();

    assertThat(faulty.compactionFailure(table)).contains(".manifest");
    assertThat(Tables.files(table)).isEqualTo(before);
  }

  @Test
  void twentyLostCommitsLeaveNothingBehind() {
    AtomicInteger next = new AtomicInteger(100);
    store
        .on(Operation.PUT_IF_ABSENT)
        .at(Tables::isManifest)
        .times(20)
        .first(() -> lance.append(Batches.sample(next.getAndIncrement(), 1)));

    assertThat(faulty.compact(table).rewrites()).hasSize(1);

    assertThat(lance.scanAndTake()).hasSize(60);
    assertNoStrayFiles();
  }

  @Test
  void resultsCommitInAnyOrderAndAgainWithoutEffect() {
    List<List<Object>> rows = lance.scan();
    List<RewriteResult> results =
        Runs.LOCAL.rewrite(table, TWO_TASKS).stream()
            .map(result -> PlanFiles.readResult("result", PlanFiles.toBytes(result)))
            .toList();

    Runs.LOCAL.commit(table, List.of(results.get(1)));
    Runs.LOCAL.commit(table, List.of(results.get(1), results.get(0)));
    // Only old versions name the results' files after this.
    lance.compact();
    Map<Long, List<List<Object>>> history = Tables.history(lance);
    Runs.LOCAL.commit(table, results);

    assertThat(Tables.history(lance)).isEqualTo(history);
    assertThat(Tables.byId(lance.scan())).isEqualTo(rows);
  }

  @Test
  void tasksOfOneCommitKeepTheirOrderHoweverTheyAreGiven() {
    List<List<Object>> rows = lance.scan();
    List<RewriteResult> results = Runs.LOCAL.rewrite(table, TWO_TASKS);

    Runs.LOCAL.commit(table, List.of(results.get(1), results.get(0)));

    assertThat(lance.fragmentRows()).containsExactly(20, 20);
    assertThat(lance.scan()).isEqualTo(rows);
  }

  @Test
  void aResultIsRefusedByAnotherTableAndAfterItsFilesWereCleaned() {
    List<RewriteResult> results = Runs.LOCAL.rewrite(table);
    Path other = folder.resolve("other/events.lance");
    Tables.withFragments(other, 10, 10, 10, 10);
    Function<Maintenance, List<Failure>> commit =
        opened -> opened.commit(results, Options.none()).failures();

    assertThat(Runs.message(Runs.LOCAL.call(other, commit)))
        .contains("cannot be committed to " + other);
    Runs.LOCAL.cleanup(table, "delete_unverified=true");
    assertThat(Runs.message(Runs.LOCAL.call(table, commit))).contains("is missing");
    assertThat(lance.version()).isEqualTo(4);
  }

  @Test
  void aTaskIsNotExecutedOnAnotherTable() {
    RewriteTask task = Runs.LOCAL.call(table, opened -> opened.plan(Options.none())).tasks().get(0);
    Path other = folder.resolve("other/events.lance");
    Tables.withFragments(other, 10);
    Map<String, Long> before = Tables.files(folder);

    assertThatThrownBy(() -> Runs.LOCAL.call(other, opened -> opened.execute(task, Options.none())))
        .hasMessageContaining("cannot be executed on " + other);
    assertThat(Tables.files(folder)).isEqualTo(before);
  }

  @Test
  void twoMaintainersBesideALiveWriterLoseNoRow() {
    int rounds = 25;
    CompletableFuture<Void> writer =
        CompletableFuture.runAsync(
            () -> {
              for (int round = 0; round < rounds; round++) {
                lance.append(Batches.sample(100 + 2 * round, 2)).delete("id = " + round);
              }
            },
            task -> new Thread(task).start());
    Runnable maintain =
        () -> {
          do {
            Runs.LOCAL.compact(table);
          } while (!writer.isDone());
        };
    CompletableFuture<Void> second =
        CompletableFuture.runAsync(maintain, task -> new Thread(task).start());
    maintain.run();
    CompletableFuture.allOf(writer, second).join();

    assertThat(Tables.byId(lance.scanAndTake()))
        .extracting(row -> row.get(0))
        .isEqualTo(
            LongStream.concat(LongStream.range(rounds, 40), LongStream.range(100, 100 + 2 * rounds))
                .boxed()
                .toList());
    assertThat(Tables.files(table.resolve("data")).keySet())
        .isEqualTo(Tables.namedDataFiles(lance));
  }

  private void assertNoStrayFiles() {
    assertThat(Tables.files(table.resolve("data")).keySet())
        .isEqualTo(Tables.namedDataFiles(lance));
    assertThat(Tables.files(table.resolve("_transactions"))).hasSameSizeAs(lance.versions());
  }

  private static void addColumn(Dataset dataset) {
    dataset.addColumns(
        new SqlExpressions.Builder().withExpression("doubled", "id * 2").build(), Optional.empty());
  }

  private static Batches scores(long... ids) {
    Schema schema =
        new Schema(
            List.of(
                Batches.SAMPLE_SCHEMA.findField("id"), Batches.SAMPLE_SCHEMA.findField("score")));
    return Batches.of(schema, ids, id -> new Object[] {id, -id});
  }
}

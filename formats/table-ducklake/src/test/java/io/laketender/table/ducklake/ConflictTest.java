package io.laketender.table.ducklake;

import static io.laketender.table.ducklake.Tender.onlyMessage;
import static io.laketender.table.ducklake.Tender.options;
import static io.laketender.table.ducklake.Tender.rows;
import static io.laketender.table.ducklake.Tender.succeeded;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.option.Options;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.report.CompactionReport;
import io.laketender.storage.local.LocalStore;
import io.laketender.testkit.FaultyStore;
import io.laketender.testkit.Operation;
import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.History;
import io.laketender.testsupport.ducklake.LakeReader;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Other clients commit while maintenance is under way, in either order. */
class ConflictTest {
  @TempDir Path directory;

  private Client client;
  private Tender tender;
  private long table;
  private List<Long> files;

  private void start(CatalogKind kind) {
    client = Client.onNewLake(kind, directory);
    tender = Tender.on(client.lake());
    table = client.createTable("events");
    client.insertFiles(table, 3);
    files = client.currentFiles(table);
  }

  @AfterEach
  void stop() {
    tender.close();
    client.close();
  }

  @ParameterizedTest
  @EnumSource
  void aDeleteBetweenPlanAndCommitWins(CatalogKind kind) {
    start(kind);
    List<RewriteResult> merged = tender.prepare("table=events");
    client.deleteInlined(table, files.get(0), 0).commit();
    assertConflict(merged, "deleted rows changed");

    merged = tender.prepare("table=events");
    client.deleteByFile(table, files.get(1), 1).commit();
    assertConflict(merged, "deleted rows changed");

    List<RewriteResult> rewritten = tender.prepare("table=events", "delete_threshold=0");
    client.deleteInlined(table, files.get(0), 1).commit();
    assertConflict(rewritten, "deleted rows changed");
    assertThat(client.ids(table)).isEqualTo(idsWithout(30, 0, 1, 10));
  }

  @ParameterizedTest
  @EnumSource
  void aDeleteWinsEvenIfItsSnapshotHasExpired(CatalogKind kind) {
    start(kind);
    List<RewriteResult> merged = tender.prepare("table=events");
    client.deleteInlined(table, files.get(0), 0).commit();
    long deleted = client.latestSnapshot();
    client.insertFiles(table, 1);
    assertThat(rows(tender.lake().expireSnapshots(options("versions=" + deleted)))).hasSize(1);

    assertConflict(merged, "deleted rows changed");
    assertThat(client.ids(table)).isEqualTo(idsWithout(40, 0));
  }

  @ParameterizedTest
  @EnumSource
  void aDeleteThatBeganBeforeOurCommitFailsWhileAnInsertLands(CatalogKind kind) {
    start(kind);
    Client.Pending inlinedDelete = client.deleteInlined(table, files.get(0), 0);
    Client.Pending fileDelete = client.deleteByFile(table, files.get(1), 1);
    Client.Pending insert = client.insertFile(table, 10);

    assertThat(rows(tender.lake().mergeAdjacentFiles(Options.none()))).hasSize(1);

    assertThat(inlinedDelete.commit()).isFalse();
    assertThat(fileDelete.commit()).isFalse();
    assertThat(insert.commit()).isTrue();
    assertThat(client.ids(table)).isEqualTo(idsWithout(40));
  }

  @Test
  void aFlushOfDeletesStopsRacingDeletesButNoInsert() {
    start(CatalogKind.SQLITE);
    client.deleteInlined(table, files.get(0), 5).commit();
    Client.Pending secondDeleteFile = client.deleteByFile(table, files.get(0), 1);
    Client.Pending insert = client.insertFile(table, 10);

    succeeded(tender.lake().flushInlinedData(Options.none()).failures());

    assertThat(secondDeleteFile.commit()).isFalse();
    assertThat(insert.commit()).isTrue();
    assertThat(client.number("SELECT count(*) FROM ducklake_inlined_delete_" + table)).isZero();
    assertThat(client.ids(table)).isEqualTo(idsWithout(40, 5));
  }

  @ParameterizedTest
  @EnumSource
  void aFlushLeavesLaterRowsInlinedAndKeepsARacingDelete(CatalogKind kind) {
    start(kind);
    client.insertInlined(table, 2).commit();
    List<RewriteResult> flushed = tender.prepare("compact_only=flush");
    client.deleteInlinedRow(table, 30).commit();
    client.insertInlined(table, 3).commit();
    History before = LakeReader.history(client.lake());
    assertThat(commit(flushed).rewrites()).hasSize(1);
    assertThat(LakeReader.history(client.lake()).limitedTo(before)).isEqualTo(before);
    assertThat(client.numbers("SELECT row_id FROM ducklake_inlined_data_" + table + "_0"))
        .containsExactlyInAnyOrder(32L, 33L, 34L);
    assertThat(client.ids(table)).isEqualTo(idsWithout(35, 30));
  }

  @Test
  void aRivalCompactionOrADropWins() {
    start(CatalogKind.SQLITE);
    List<RewriteResult> merged = tender.prepare("table=events");
    assertThat(rows(tender.lake().mergeAdjacentFiles(Options.none()))).hasSize(1);
    assertConflict(merged, "compacted or deleted meanwhile");

    client.insertFiles(table, 1);
    merged = tender.prepare("table=events");
    client.dropTable(table);
    assertConflict(merged, "dropped");
  }

  @Test
  void aChangeOfAnUnknownKindStopsTheCommit() {
    start(CatalogKind.SQLITE);
    List<RewriteResult> merged = tender.prepare("table=events");
    client.insertFiles(table, 1);
    client
        .lake()
        .execute(
            "UPDATE ducklake_snapshot_changes SET changes_made ="
                + " 'created_view:\"a,b:c\".\"v\",branched:1' WHERE snapshot_id = "
                + client.latestSnapshot());

    assertThat(onlyMessage(tender.maintenance().commit(merged, Options.none()).failures()))
        .contains("unknown kind 'branched'");
    assertThat(client.currentFiles(table)).containsAll(files);
  }

  @Test
  void besideASteadyDeleterUntouchedFilesLandAndNoLostOutputRemains() {
    start(CatalogKind.SQLITE);
    client.insertFiles(table, 2);
    client.deleteInlined(table, files.get(0), 0).commit();
    AtomicInteger position = new AtomicInteger();
    FaultyStore disk = new FaultyStore(new LocalStore(false));
    disk.on(Operation.CREATE)
        .first(
            () -> {
              synchronized (position) {
                client.deleteInlined(table, files.get(0), position.incrementAndGet()).commit();
              }
            });

    try (Tender racing = Tender.on(client.lake(), disk)) {
      CompactionReport report =
          racing
              .maintenance()
              .compact(options("table=events", "delete_threshold=0", "max_file_size=1MB"));

      succeeded(report.failures());
      assertThat(report.tables().get(0).rewrites())
          .singleElement()
          .satisfies(merge -> assertThat(merge.sources()).hasSize(4));
      assertThat(report.tables().get(0).skips())
          .anySatisfy(skip -> assertThat(skip.reason()).contains("lost to another writer"));
    }
    assertThat(client.ids(table))
        .isEqualTo(idsWithout(50, LongStream.rangeClosed(0, position.get()).toArray()));
    assertThat(rows(tender.lake().deleteOrphanedFiles(options("cleanup_all", "dry_run"))))
        .isEmpty();
  }

  private void assertConflict(List<RewriteResult> results, String reason) {
    long before = client.latestSnapshot();
    CompactionReport.Table outcome = commit(results);
    assertThat(outcome.rewrites()).isEmpty();
    assertThat(outcome.skips())
        .singleElement()
        .satisfies(skip -> assertThat(skip.reason()).contains(reason));
    assertThat(client.latestSnapshot()).isEqualTo(before);
  }

  private CompactionReport.Table commit(List<RewriteResult> results) {
    CompactionReport report = tender.maintenance().commit(results, Options.none());
    succeeded(report.failures());
    return report.tables().get(0);
  }

  private static List<Long> idsWithout(long count, long... deleted) {
    return LongStream.range(0, count)
        .filter(id -> LongStream.of(deleted).noneMatch(gone -> gone == id))
        .boxed()
        .toList();
  }
}

package io.laketender.table.ducklake;

import static io.laketender.table.ducklake.Tender.onlyMessage;
import static io.laketender.table.ducklake.Tender.options;
import static io.laketender.table.ducklake.Tender.rows;
import static io.laketender.table.ducklake.Tender.succeeded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.PlanFiles;
import io.laketender.core.Maintenance;
import io.laketender.core.option.Options;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.storage.Location;
import io.laketender.storage.local.LocalStore;
import io.laketender.testkit.FaultyStore;
import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.History;
import io.laketender.testsupport.ducklake.LakeCase;
import io.laketender.testsupport.ducklake.LakeReader;
import io.laketender.testsupport.ducklake.TestLake;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A commit is atomic, happens once, and leaves the catalog as DuckDB expects it. */
class CommitTest {
  @TempDir Path directory;

  @ParameterizedTest
  @EnumSource
  void aCommitWhoseReplyIsLostIsFoundAndReportedOnce(CatalogKind kind) {
    try (TestLake lake = LakeCase.named("merge_small_appends").load(kind, directory)) {
      History before = LakeReader.history(lake);
      AtomicInteger commits = new AtomicInteger();
      Interposed catalog =
          new Interposed(
              lake,
              real -> {
                real.commit();
                if (commits.incrementAndGet() == 1) {
                  throw new SQLException("connection reset");
                }
              });

      try (Tender tender = new Tender(Interposed.TARGET, catalog.builder())) {
        assertThat(rows(tender.lake().mergeAdjacentFiles(Options.none())))
            .containsExactly(new DuckLake.CompactedFiles("main", "t", 5, 1));
      }

      History after = LakeReader.history(lake);
      assertThat(commits).hasValue(2);
      assertThat(after.limitedTo(before)).isEqualTo(before);
      assertThat(after.rows()).hasSize(before.rows().size() + 1);
      assertThat(catalog.openConnections()).isZero();
    }
  }

  @Test
  void whileAnOutcomeStaysUnknownTheOutputIsKept() {
    try (TestLake lake =
        LakeCase.named("merge_small_appends").load(CatalogKind.SQLITE, directory)) {
      Interposed catalog =
          new Interposed(
              lake,
              real -> {
                throw new SQLException("connection reset");
              });

      try (Tender tender = new Tender(Interposed.TARGET, catalog.builder())) {
        assertThat(onlyMessage(tender.lake().checkpoint(options("delete_unverified")).failures()))
            .contains("cannot tell whether a commit landed");
      }

      assertThat(lake.files()).hasSize(6);
      assertThat(LakeReader.history(lake))
          .isEqualTo(LakeCase.named("merge_small_appends").before());
    }
  }

  @ParameterizedTest
  @CsvSource({
    "merge_partition_identity, compact_only=merge",
    "rewrite_inlined_deletes, delete_threshold=0.6",
    "flush_file_deletes, compact_only=flush",
    "flush_deletes_updates, compact_only=flush"
  })
  void resultsSurviveTheirFilesAndCommitOnlyOnce(String name, String option) {
    LakeCase lakeCase = LakeCase.named(name);
    try (TestLake lake = lakeCase.load(CatalogKind.SQLITE, directory);
        Tender tender = Tender.on(lake)) {
      Maintenance steps = tender.maintenance();
      List<RewriteResult> results =
          PlanFiles.readTasks("plan", PlanFiles.toBytes(steps.plan(options(option)).tasks()))
              .stream()
              .map(
                  task ->
                      PlanFiles.readResult(
                          "result", PlanFiles.toBytes(steps.execute(task, Options.none()))))
              .toList();

      succeeded(steps.commit(results, Options.none()).failures());
      List<String> files = lake.files();
      CompactionReport again = steps.commit(results, Options.none());

      succeeded(again.failures());
      assertThat(again.tables().stream().flatMap(table -> table.skips().stream()))
          .isNotEmpty()
          .allSatisfy(skip -> assertThat(skip.reason()).startsWith("already committed"));
      assertThat(lake.files()).isEqualTo(files);
      FixtureCasesTest.assertHistoryKept(lakeCase, LakeReader.history(lake));
    }
  }

  @Test
  void aTaskOrResultOfACopyOfTheLakeIsRefused() {
    LakeCase lakeCase = LakeCase.named("merge_small_appends");
    try (TestLake original = lakeCase.load(CatalogKind.SQLITE, directory.resolve("original"));
        TestLake copy = lakeCase.load(CatalogKind.SQLITE, directory.resolve("copy"));
        Tender ofOriginal = Tender.on(original);
        Tender ofCopy = Tender.on(copy)) {
      List<RewriteResult> results = ofOriginal.prepare();

      assertThat(onlyMessage(ofCopy.maintenance().commit(results, Options.none()).failures()))
          .contains("another lake or data path");

      List<String> files = original.files();
      assertThatThrownBy(() -> ofCopy.maintenance().execute(results.get(0).task(), Options.none()))
          .hasMessageContaining("another lake or data path");

      assertThat(original.files()).isEqualTo(files);
      assertThat(LakeReader.history(copy)).isEqualTo(lakeCase.before());
      succeeded(ofOriginal.maintenance().commit(results, Options.none()).failures());
    }
  }

  @Test
  void aSnapshotSaysWhoMadeItAndWhy() {
    try (TestLake lake = LakeCase.named("merge_small_appends").load(CatalogKind.SQLITE, directory);
        Tender tender = Tender.on(lake)) {
      succeeded(tender.lake().mergeAdjacentFiles(Options.none()).failures());

      assertThat(
              lake.query(
                      "SELECT author, commit_message FROM ducklake_snapshot_changes ORDER BY"
                          + " snapshot_id DESC")
                  .get(0))
          .containsExactly("Laketender", "main.t: merged small files");
    }
  }

  @ParameterizedTest
  @EnumSource
  void aSnapshotCarriesItsMessageAndItsTime(CatalogKind kind) {
    try (TestLake lake = LakeCase.named("merge_small_appends").load(kind, directory);
        Tender tender = Tender.later(lake, Duration.ofMillis(1500))) {
      succeeded(
          tender
              .maintenance()
              .updateConfig(Map.of("require_commit_message", "TRUE"), Set.of(), Options.none())
              .failures());
      assertThat(onlyMessage(tender.lake().mergeAdjacentFiles(Options.none()).failures()))
          .contains("require_commit_message", "--commit-message");
      assertThat(lake.files()).hasSize(5);

      succeeded(
          tender
              .lake()
              .mergeAdjacentFiles(options("commit_message=it's tidy; {now}", "author=nightly"))
              .failures());

      assertThat(
              lake.query(
                      "SELECT changes_made, author, commit_message FROM ducklake_snapshot_changes"
                          + " ORDER BY snapshot_id DESC")
                  .get(0))
          .containsExactly("merge_adjacent:1,inline_flush:1", "nightly", "it's tidy; {now}");
      assertThat(
              rows(
                  tender
                      .lake()
                      .listFiles(options("table=t", "snapshot_time=2026-12-25T03:00:01.5Z"))))
          .hasSize(1);
      assertThat(
              rows(
                  tender
                      .lake()
                      .cleanupOldFiles(options("dry_run", "older_than=2026-12-25T03:00:01.4Z"))))
          .isEmpty();
      assertThat(
              rows(
                  tender
                      .lake()
                      .cleanupOldFiles(options("dry_run", "older_than=2026-12-25T03:00:01.6Z"))))
          .hasSize(5);
    }
  }

  @ParameterizedTest
  @EnumSource
  void theRowCountComesDownOnlyWhileTheBoundsStayExact(CatalogKind kind) {
    try (Client client = Client.onNewLake(kind, directory);
        Tender tender = Tender.on(client.lake())) {
      long table = client.createTable("events");
      client.insertFiles(table, 1);
      client
          .lake()
          .execute(
              "UPDATE ducklake_table_column_stats SET max_value = '9' WHERE column_id = 1 AND"
                  + " table_id = "
                  + table);
      String statistics = " FROM ducklake_table_stats WHERE table_id = " + table;

      client.deleteInlined(table, client.currentFiles(table).get(0), 5).commit();
      succeeded(tender.lake().rewriteDataFiles(options("delete_threshold=0")).failures());
      assertThat(client.number("SELECT record_count" + statistics)).isEqualTo(9);

      client.deleteInlined(table, client.currentFiles(table).get(0), 0).commit();
      succeeded(tender.lake().rewriteDataFiles(options("delete_threshold=0")).failures());
      // Old snapshots still have the id 0, and a count of 8 would make DuckDB report it as the
      // minimum.
      assertThat(client.number("SELECT record_count" + statistics)).isEqualTo(9);
      assertThat(
              client.number(
                  "SELECT min_value FROM ducklake_table_column_stats WHERE column_id = 1 AND"
                      + " table_id = "
                      + table))
          .isZero();
      assertThat(client.number("SELECT next_row_id" + statistics)).isEqualTo(10);
      assertThat(client.number("SELECT file_size_bytes" + statistics))
          .isEqualTo(
              rows(tender.lake().listFiles(options("table=events"))).get(0).dataFileSizeBytes());
    }
  }

  @ParameterizedTest
  @EnumSource
  void noConnectionIsOpenWhileFilesAreWorkedOn(CatalogKind kind) {
    try (TestLake lake = LakeCase.named("checkpoint_with_expiry").load(kind, directory)) {
      Interposed catalog = new Interposed(lake, Connection::commit);
      AtomicInteger mostOpen = new AtomicInteger();
      FaultyStore disk = new FaultyStore(new LocalStore(false));
      disk.onAnyCall().first(() -> mostOpen.accumulateAndGet(catalog.openConnections(), Math::max));

      // One batch per table, since a commit does overlap the tasks of the next batch.
      try (Tender tender =
          new Tender(Interposed.TARGET, catalog.builder().store(Location.LOCAL_SCHEME, disk))) {
        succeeded(tender.lake().checkpoint(Options.none()).failures());
      }

      assertThat(disk.injected()).isPositive();
      assertThat(mostOpen).hasValue(0);
    }
  }
}

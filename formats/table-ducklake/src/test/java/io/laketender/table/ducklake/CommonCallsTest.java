package io.laketender.table.ducklake;

import static io.laketender.table.ducklake.Tender.options;
import static io.laketender.table.ducklake.Tender.rows;
import static io.laketender.table.ducklake.Tender.succeeded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.Laketender;
import io.laketender.Watcher;
import io.laketender.core.InvalidOptionException;
import io.laketender.core.Maintenance;
import io.laketender.core.option.Options;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.report.ConfigReport;
import io.laketender.core.report.InspectionReport;
import io.laketender.core.report.OptimizationReport;
import io.laketender.core.report.StorageSplit;
import io.laketender.core.report.WatchReport;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.testkit.InMemoryStore;
import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.LakeCase;
import io.laketender.testsupport.ducklake.LakeReader;
import io.laketender.testsupport.ducklake.StatisticsAudit;
import io.laketender.testsupport.ducklake.TestLake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The calls that every format has, on a lake. */
class CommonCallsTest {
  @TempDir Path directory;

  @Test
  void optimizeFlushesMergesAndRewritesUntilNothingIsDue() {
    LakeCase lakeCase = LakeCase.named("checkpoint_defaults");
    try (TestLake lake = lakeCase.load(CatalogKind.SQLITE, directory);
        Tender tender = Tender.later(lake, Duration.ofHours(1))) {
      InspectionReport before = tender.maintenance().inspect();
      assertThat(before.maintenanceDue()).isTrue();
      assertThat(before.tables())
          .extracting(InspectionReport.Table::name)
          .containsExactly("main.t", "main.u");
      assertThat(before.tables().get(0).details()).containsEntry("inlined_rows", "4");

      succeeded(tender.maintenance().optimize(Options.none()).compaction().failures());
      FixtureCasesTest.assertHistoryKept(lakeCase, LakeReader.history(lake));
      // The file that the rewrite made is small, so it is merged in turn.
      succeeded(tender.maintenance().optimize(Options.none()).compaction().failures());

      InspectionReport after = tender.maintenance().inspect();
      assertThat(after.maintenanceDue()).isFalse();
      assertThat(after.tables().get(0).fragments()).hasSize(1);
      assertThat(after.tables().get(0).details()).containsEntry("inlined_rows", "0");
      succeeded(tender.maintenance().verify(options("full")).failures());
    }
  }

  @Test
  void aWatcherLeavesATableThatOptedOutAloneEvenIfItIsNamed() {
    try (TestLake lake = LakeCase.named("merge_small_appends").load(CatalogKind.SQLITE, directory);
        Tender tender = Tender.on(lake);
        Laketender laketender = Tender.builder().build()) {
      Options eager = options("table=t", "strategy=full").with(Watcher.MIN_FRAGMENTS_SAVED, 1L);
      Watcher watcher = laketender.watcher(List.of(lake.target()), eager);
      tender
          .maintenance()
          .updateConfig(Map.of("auto_compact", "false"), Set.of(), options("table=t"));
      List<String> files = lake.files();

      assertThat(watcher.poll().tables())
          .extracting(WatchReport.Table::state)
          .containsExactly(WatchReport.State.PAUSED);
      assertThat(lake.files()).isEqualTo(files);

      tender.maintenance().updateConfig(Map.of(), Set.of("auto_compact"), options("table=t"));
      assertThat(watcher.poll().runs().get(0).compaction().filesRemoved()).isEqualTo(5);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void inspectCountsReplacedFilesAsHeldRatherThanLive(boolean expired) {
    try (TestLake lake = LakeCase.named("checkpoint_defaults").load(CatalogKind.SQLITE, directory);
        Tender tender = Tender.on(lake)) {
      succeeded(tender.lake().checkpoint(options("delete_threshold=0.2")).failures());
      if (expired) {
        rows(tender.lake().expireSnapshots(options("retain_versions=1")));
      }
      String current =
          "(SELECT coalesce(sum(file_size_bytes), 0) FROM ducklake_%s_file WHERE end_snapshot IS"
              + " NULL)";

      StorageSplit split = tender.maintenance().inspect().histories().get(0).split();

      assertThat(split.heldByRetention()).isPositive();
      assertThat(
              lake.query(
                  "SELECT " + current.formatted("data") + " + " + current.formatted("delete")))
          .containsExactly(List.of(String.valueOf(split.live())));
    }
  }

  @Test
  void optimizingOneTableCleansNothingUp() {
    try (TestLake lake =
            LakeCase.named("checkpoint_with_expiry").load(CatalogKind.SQLITE, directory);
        Tender tender = Tender.later(lake, Duration.ofDays(9))) {
      List<String> files = lake.files();

      OptimizationReport report = tender.maintenance().optimize(options("table=t"));

      assertThat(report.compaction().tables())
          .extracting(CompactionReport.Table::name)
          .containsOnly("main.t");
      assertThat(report.cleanup().histories().get(0).expired()).isEmpty();
      assertThat(report.cleanup().histories().get(0).warnings())
          .singleElement()
          .asString()
          .contains("snapshots span all tables");
      assertThat(lake.files()).containsAll(files);
    }
  }

  @Test
  void verifyReadsDeletionVectors() {
    try (TestLake lake =
            LakeCase.named("rewrite_deletion_vectors").load(CatalogKind.SQLITE, directory);
        Tender tender = Tender.on(lake)) {
      succeeded(tender.maintenance().verify(options("full")).failures());
      lake.execute("UPDATE ducklake_delete_file SET delete_count = delete_count + 1");

      assertThat(tender.maintenance().verify(Options.none()).failures())
          .isNotEmpty()
          .allSatisfy(
              failure -> assertThat(failure.cause()).hasMessageContaining("and the catalog says"));
    }
  }

  @ParameterizedTest
  @EnumSource
  void configIsStoredAsDuckDbSpellsItAndTheNarrowestScopeWins(CatalogKind kind) {
    try (TestLake lake = LakeCase.named("merge_many_tables").load(kind, directory);
        Tender tender = Tender.on(lake)) {
      Maintenance maintenance = tender.maintenance();
      maintenance.updateConfig(
          Map.of(
              "target_file_size",
              "1 MB",
              "expire_older_than",
              "1w",
              "delete_older_than",
              "2h 30m",
              "Parquet-Version",
              "2"),
          Set.of(),
          Options.none());
      maintenance.updateConfig(Map.of("target_file_size", "1"), Set.of(), options("schema=s1"));
      maintenance.updateConfig(Map.of("target_file_size", "1KiB"), Set.of(), options("table=s1.u"));
      ConfigReport config =
          maintenance.updateConfig(
              Map.of("target_file_size", "64 MiB"), Set.of(), options("table=s1.u"));

      assertThat(config.entries())
          .contains(
              new ConfigReport.Entry("table s1.u", "target_file_size", "67108864"),
              new ConfigReport.Entry("lake", "expire_older_than", "7 days"),
              new ConfigReport.Entry("lake", "delete_older_than", "9000 seconds"),
              new ConfigReport.Entry("lake", "parquet_version", "V2"));
      assertThat(maintenance.config(Options.none()).entries())
          .filteredOn(entry -> entry.key().equals("target_file_size"))
          .extracting(ConfigReport.Entry::scope)
          .containsExactly("lake", "schema s1", "table s1.u");
      Options dryRun = options("schema=s1", "dry_run");
      assertThat(rows(tender.lake().mergeAdjacentFiles(dryRun)))
          .extracting(DuckLake.CompactedFiles::tableName)
          .containsExactly("u");
      assertThat(
              rows(tender.lake().mergeAdjacentFiles(options("target_file_size=1MB").over(dryRun))))
          .hasSize(2);

      maintenance.updateConfig(Map.of(), Set.of("target_file_size"), options("table=s1.u"));
      assertThat(rows(tender.lake().mergeAdjacentFiles(dryRun))).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "rewrite_delete_threshold, 2, between 0 and 1",
    "parquet_compression, rar, one of uncompressed",
    "expire_older_than, 7d, whole lake alone",
    "version, 2.0, cannot be changed",
    "target_size, 1MB, has no option 'target_size'"
  })
  void badConfigChangesNothing(String key, String value, String cause) {
    try (TestLake lake = LakeCase.named("merge_small_appends").load(CatalogKind.SQLITE, directory);
        Tender tender = Tender.on(lake)) {
      ConfigReport before = tender.maintenance().config(Options.none());

      assertThatThrownBy(
              () ->
                  tender
                      .maintenance()
                      .updateConfig(
                          Map.of(key, value, "auto_compact", "false"),
                          Set.of(),
                          options("table=t")))
          .isInstanceOf(InvalidOptionException.class)
          .hasMessageContaining(cause);

      assertThat(tender.maintenance().config(Options.none())).isEqualTo(before);
    }
  }

  @Test
  void aRewritesOutputsRespectTheTargetFileSize() {
    try (Client client = Client.onNewLake(CatalogKind.SQLITE, directory);
        Tender tender = Tender.on(client.lake())) {
      long table = client.createTable("events");
      client.insertFile(table, 20_000).commit();
      client.deleteByFile(table, client.currentFiles(table).get(0), 1).commit();
      tender
          .maintenance()
          .updateConfig(
              Map.of("target_file_size", "40KB", "parquet_row_group_size", "2048"),
              Set.of(),
              Options.none());

      assertThat(
              rows(tender.lake().rewriteDataFiles(options("delete_threshold=0", "check_rows")))
                  .get(0)
                  .filesCreated())
          .isGreaterThan(2);

      assertThat(rows(tender.lake().listFiles(options("table=events"))))
          .allMatch(file -> file.dataFileSizeBytes() < 60_000);
      assertThat(StatisticsAudit.faults(client.lake())).isEmpty();
    }
  }

  @Test
  void aLakeOnAPluggedInStoreIsMaintainedThere() throws IOException {
    LakeCase lakeCase = LakeCase.named("checkpoint_with_expiry");
    try (TestLake lake = lakeCase.load(CatalogKind.SQLITE, directory)) {
      InMemoryStore bucket = new InMemoryStore();
      Location root = Location.parse("acme://bucket/lake");
      for (String file : lake.files()) {
        bucket.put(root.resolve(file), Files.readAllBytes(directory.resolve(file)));
        Files.delete(directory.resolve(file));
      }
      lake.execute(
          "UPDATE ducklake_metadata SET value = 'acme://bucket/lake/data/' WHERE key ="
              + " 'data_path'");

      try (Tender tender = new Tender(lake.target(), Tender.builder().store("acme", bucket))) {
        succeeded(tender.lake().checkpoint(options("retain_versions=1")).failures());
      }

      assertThat(lake.files()).isEmpty();
      try (Stream<ObjectInfo> objects = bucket.list(root)) {
        for (ObjectInfo object :
            objects.filter(each -> !each.location().name().endsWith(".claim")).toList()) {
          Files.write(
              directory.resolve(object.location().relativeTo(root)),
              bucket.readAll(object.location()));
        }
      }
      lake.execute(
          "UPDATE ducklake_metadata SET value = '"
              + lake.dataPath()
              + "/' WHERE key = 'data_path'");
      FixtureCasesTest.assertHistoryKept(lakeCase, LakeReader.history(lake));
    }
  }
}

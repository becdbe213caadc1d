package io.laketender.table.ducklake;

import static io.laketender.table.ducklake.Tender.onlyMessage;
import static io.laketender.table.ducklake.Tender.options;
import static io.laketender.table.ducklake.Tender.rows;
import static io.laketender.table.ducklake.Tender.succeeded;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.option.Options;
import io.laketender.core.report.CleanupReport;
import io.laketender.core.report.OptimizationReport;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.storage.local.LocalStore;
import io.laketender.testkit.FaultyStore;
import io.laketender.testkit.Operation;
import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.History;
import io.laketender.testsupport.ducklake.LakeCase;
import io.laketender.testsupport.ducklake.LakeReader;
import io.laketender.testsupport.ducklake.TestLake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which files go, and above all which stay. */
class CleanupTest {
  private static final String[] EVERYTHING = {"older_than=0", "cleanup_all", "delete_unverified"};

  @TempDir Path directory;

  private TestLake load(String name) {
    return LakeCase.named(name).load(CatalogKind.SQLITE, directory);
  }

  @ParameterizedTest
  @ValueSource(strings = {"data", "./data//", "link/", "data/main/../"})
  void noSpellingOfTheDataPathMakesALiveFileAnOrphan(String spelling) throws IOException {
    try (TestLake lake = load("hazard_orphans_path_spelling");
        Tender tender = Tender.on(lake)) {
      Files.createSymbolicLink(directory.resolve("link"), lake.dataPath());
      List<String> files = lake.files();

      assertThat(
              rows(
                  tender
                      .lake()
                      .deleteOrphanedFiles(
                          options(
                              "cleanup_all",
                              "delete_foreign",
                              "data_path=" + directory + "/" + spelling))))
          .isEmpty();

      assertThat(lake.files()).isEqualTo(files);
    }
  }

  @Test
  void aFileThatAnotherTableHasRegisteredStaysEvenWithDeleteForeign() {
    try (TestLake lake = load("hazard_cleanup_shared_file");
        Tender tender = Tender.later(lake, Duration.ofDays(1))) {
      CleanupReport report =
          tender.maintenance().cleanup(options("older_than=0", "cleanup_all", "delete_foreign"));

      succeeded(report.failures());
      assertThat(report.histories().get(0).warnings())
          .anyMatch(
              warning ->
                  warning.contains("shared.parquet") && warning.contains("still registered"));
      assertThat(lake.files()).contains("external/shared.parquet");
    }
  }

  @Test
  void foreignFilesGoOnlyWithDeleteForeignAndOnlyIfTheyAreParquet() throws IOException {
    try (TestLake lake = load("added_files_cleanup")) {
      List<String> parquet =
          List.of(
              "data/main/t/mine.parquet",
              "data/main/t/other/ducklake-1.parquet",
              "data/other/main/t/ducklake-2.parquet");
      List<String> others =
          List.of(
              "data/main/t/video.mp4", "data/catalog.ducklake", "data/main/t/ducklake-notes.txt");
      for (String file : Stream.concat(parquet.stream(), others.stream()).toList()) {
        Files.createDirectories(directory.resolve(file).getParent());
        Files.writeString(directory.resolve(file), "mine");
      }
      try (Tender tender = Tender.later(lake, Duration.ofDays(1))) {
        CleanupReport careful = tender.maintenance().cleanup(options(EVERYTHING));
        assertThat(careful.histories().get(0).warnings())
            .anyMatch(
                warning -> warning.contains("and 4 more") && warning.contains("--delete-foreign"));
        assertThat(lake.files())
            .containsAll(parquet)
            .containsAll(others)
            .contains("external/one.parquet", "external/two.parquet");

        succeeded(
            tender
                .maintenance()
                .cleanup(options("delete_foreign").over(options(EVERYTHING)))
                .failures());
      }
      assertThat(lake.files()).containsAll(others).hasSize(others.size() + 1);
      assertThat(lake.query("SELECT path FROM ducklake_files_scheduled_for_deletion")).isEmpty();
    }
  }

  @Test
  void aCheckpointWithZeroAgesSparesRecentOrphans() throws IOException {
    try (TestLake lake = load("checkpoint_with_expiry")) {
      Path uncommitted =
          Files.writeString(lake.dataPath().resolve("main/t/ducklake-uncommitted.parquet"), "rows");
      Path leftover =
          Files.writeString(
              lake.dataPath().resolve("main/t/" + ObjectStore.STAGING_PREFIX + "1"), "rows");
      try (Tender tender = Tender.later(lake, Duration.ofHours(47))) {
        DuckLake.Checkpoint checkpoint =
            tender.lake().checkpoint(options("cleanup_all", "claim_data_path"));
        succeeded(checkpoint.failures());
        assertThat(checkpoint.oldFiles().rows()).isNotEmpty();
        assertThat(checkpoint.orphans().notes())
            .anyMatch(note -> note.contains("kept 2 unknown files"));
        succeeded(tender.maintenance().cleanup(options("delete_older_than=0")).failures());
        assertThat(uncommitted).exists();
      }
      try (Tender tender = Tender.later(lake, Duration.ofHours(49))) {
        assertThat(rows(tender.lake().checkpoint(Options.none()).orphans()))
            .extracting(DuckLake.DeletedFile::path)
            .containsExactlyInAnyOrder(Location.of(uncommitted), Location.of(leftover));
      }
      assertThat(lake.files()).contains("data/stray.parquet");
    }
  }

  @Test
  void aRenamedTableAndTheOneThatTookItsNameAreBothWhole() {
    try (Client client = Client.onNewLake(CatalogKind.POSTGRES, directory);
        Tender tender = Tender.on(client.lake())) {
      long renamed = client.createTable("events");
      client.insertFiles(renamed, 2);
      client.renameTable(renamed, "archive");
      long successor = client.createTable("events");
      client.insertFiles(successor, 3);

      OptimizationReport report =
          tender
              .maintenance()
              .optimize(options("retain_versions=1", "cleanup_all", "delete_unverified"));

      succeeded(report.compaction().failures());
      assertThat(report.cleanup().histories().get(0).deleted()).hasSize(5);
      assertThat(client.ids(renamed)).hasSize(20);
      assertThat(client.ids(successor)).hasSize(30);
    }
  }

  @Test
  void aMissingLiveFileStopsTheCleanupBeforeAnythingGoes() throws IOException {
    try (TestLake lake = load("orphans");
        Tender tender = Tender.later(lake, Duration.ofDays(9))) {
      Location live = rows(tender.lake().listFiles(options("table=t2"))).get(0).dataFile();
      Files.delete(Path.of(live.toString()));
      List<String> files = lake.files();
      int snapshots = lake.query("SELECT * FROM ducklake_snapshot").size();

      assertThat(onlyMessage(tender.maintenance().cleanup(options(EVERYTHING)).failures()))
          .contains(live.toString(), "does not exist");

      assertThat(lake.files()).isEqualTo(files);
      assertThat(lake.query("SELECT * FROM ducklake_snapshot")).hasSize(snapshots);
      assertThat(onlyMessage(tender.maintenance().verify(Options.none()).failures()))
          .contains(live.toString());
    }
  }

  @Test
  void anOrphanThatIsCommittedAfterThePlanStays() {
    try (Client client = Client.onNewLake(CatalogKind.SQLITE, directory)) {
      long table = client.createTable("events");
      Client.Pending slow = client.insertFile(table, 10);
      FaultyStore disk = new FaultyStore(new LocalStore(false));
      disk.on(Operation.LIST).times(1).first(slow::commit);

      try (Tender tender = Tender.on(client.lake(), disk)) {
        assertThat(rows(tender.lake().deleteOrphanedFiles(options("cleanup_all")))).isEmpty();
      }

      assertThat(client.ids(table)).hasSize(10);
    }
  }

  @Test
  void aDeniedDeleteFailsTheRunAndStaysScheduled() {
    try (TestLake lake = load("merge_partition_identity")) {
      FaultyStore disk = new FaultyStore(new LocalStore(false));
      try (Tender tender = Tender.on(lake, disk)) {
        succeeded(tender.lake().mergeAdjacentFiles(Options.none()).failures());
        List<String> gone = new ArrayList<>(lake.files());
        Location denied =
            rows(tender.lake().cleanupOldFiles(options("cleanup_all", "dry_run"))).get(0).path();
        disk.on(Operation.DELETE).at(denied::equals).fail();

        DuckLakeResult<DuckLake.DeletedFile> result =
            tender.lake().cleanupOldFiles(options("cleanup_all"));

        gone.removeAll(lake.files());
        assertThat(onlyMessage(result.failures())).contains(denied.toString());
        assertThat(result.rows())
            .extracting(file -> file.path().relativeTo(Location.of(directory)))
            .containsExactlyInAnyOrderElementsOf(gone);
        assertThat(gone).hasSize(14).anyMatch(file -> file.contains("%"));
        assertThat(lake.query("SELECT path FROM ducklake_files_scheduled_for_deletion"))
            .containsExactly(List.of(denied.relativeTo(Location.of(lake.dataPath()))));
      }
    }
  }

  @Test
  void aScheduledFileThatIsAlreadyGoneLeavesTheListUnreported() throws IOException {
    try (TestLake lake = load("orphans");
        Tender tender = Tender.on(lake)) {
      for (DuckLake.DeletedFile file :
          rows(tender.lake().cleanupOldFiles(options("cleanup_all", "dry_run")))) {
        Files.delete(Path.of(file.path().toString()));
      }
      assertThat(lake.query("SELECT path FROM ducklake_files_scheduled_for_deletion")).hasSize(3);

      assertThat(rows(tender.lake().cleanupOldFiles(options("cleanup_all")))).isEmpty();

      assertThat(lake.query("SELECT path FROM ducklake_files_scheduled_for_deletion")).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "expire_dropped_table, cleanup",
    "orphans, cleanup",
    "rewrite_default_threshold, optimize",
    "merge_small_appends, optimize"
  })
  void aDryRunWritesNothingAndNamesWhatTheRealRunTakes(String name, String call)
      throws IOException {
    try (TestLake lake = LakeCase.named(name).load(CatalogKind.DUCKDB, directory)) {
      FaultyStore disk = new FaultyStore(new LocalStore(false));
      disk.onChanges().fail();
      byte[] catalog = Files.readAllBytes(directory.resolve("catalog.ducklake"));
      try (Tender tender =
          new Tender(
              lake.target(),
              Tender.builder()
                  .store(Location.LOCAL_SCHEME, disk)
                  .clock(Clock.offset(Clock.systemUTC(), Duration.ofDays(36_500))))) {
        Function<Options, CleanupReport> run =
            call.equals("cleanup")
                ? tender.maintenance()::cleanup
                : options -> tender.maintenance().optimize(options).cleanup();

        CleanupReport forecast = run.apply(options("dry_run").over(options(EVERYTHING)));
        assertThat(disk.injected()).isZero();
        assertThat(directory.resolve("catalog.ducklake")).hasBinaryContent(catalog);
        disk.heal();
        List<String> existing = lake.files();
        CleanupReport real = run.apply(options(EVERYTHING));

        succeeded(real.failures());
        // A merge writes deleted rows to files of their own, which this expiry frees at once.
        assertThat(real.histories().get(0).deleted())
            .filteredOn(gone -> existing.stream().anyMatch(gone.file().location().path()::endsWith))
            .isNotEmpty()
            .isEqualTo(forecast.histories().get(0).deleted());
        assertThat(real.histories().get(0).expired())
            .isEqualTo(forecast.histories().get(0).expired());
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "expire_all_then_cleanup",
        "expire_dropped_table",
        "expire_dropped_table_still_visible",
        "expire_partial_files"
      })
  void anExpiryLeavesTheRowsThatTheExtensionLeaves(String name) {
    LakeCase lakeCase = LakeCase.named(name);
    try (TestLake ours = lakeCase.load(CatalogKind.DUCKDB, directory.resolve("ours"));
        TestLake theirs = lakeCase.loadAfter(directory.resolve("theirs"))) {
      CaseRunner.run(lakeCase, ours);

      String tables = "SELECT table_name FROM duckdb_tables() ORDER BY 1";
      assertThat(ours.query(tables)).isEqualTo(theirs.query(tables));
      // The options of a table that is gone are removed too, which the extension leaves behind.
      String counts =
          theirs.query(tables).stream()
              .filter(table -> !table.contains("ducklake_metadata"))
              .filter(table -> !table.contains("ducklake_inlined_data_tables"))
              .map(
                  table ->
                      "SELECT '%1$s' AS name, count(*) AS size FROM %1$s".formatted(table.get(0)))
              .collect(joining(" UNION ALL "));
      assertThat(ours.query(counts)).containsExactlyInAnyOrderElementsOf(theirs.query(counts));
      assertThat(ours.files()).isEqualTo(theirs.files());
      // So are the entries of inlined tables that are empty and replaced, as all older ones are
      // here.
      assertThat(
              ours.query(
                  "SELECT table_id, schema_version FROM ducklake_inlined_data_tables ORDER BY 1"))
          .isEqualTo(
              theirs.query(
                  "SELECT table_id, max(schema_version) FROM ducklake_inlined_data_tables GROUP BY"
                      + " 1 ORDER BY 1"));
    }
  }

  @Test
  void anExpiryThatIsCutShortAnywhereLeavesALakeThatTheNextOneFinishes() {
    LakeCase lakeCase = LakeCase.named("expire_dropped_table");
    for (int survived = 0; survived < 4; survived++) {
      try (TestLake lake =
          lakeCase.load(CatalogKind.SQLITE, directory.resolve("lake" + survived))) {
        AtomicInteger left = new AtomicInteger(survived);
        Interposed catalog =
            new Interposed(
                lake,
                real -> {
                  if (left.getAndDecrement() <= 0) {
                    throw new SQLException("connection reset");
                  }
                  real.commit();
                });
        try (Tender dying = new Tender(Interposed.TARGET, catalog.builder())) {
          assertThat(
                  onlyMessage(
                      dying
                          .maintenance()
                          .cleanup(options("retain_versions=2", "older_than=0", "cleanup_all"))
                          .failures()))
              .contains("connection reset");
        }
        History cutShort = LakeReader.history(lake);
        assertThat(cutShort.rows()).isEqualTo(lakeCase.before().limitedTo(cutShort).rows());

        try (Tender tender = Tender.on(lake)) {
          succeeded(
              tender.maintenance().cleanup(options("older_than=0", "cleanup_all")).failures());
        }
        assertThat(LakeReader.history(lake)).isEqualTo(lakeCase.after());
        assertThat(lake.files())
            .hasSameSizeAs(
                lake.query(
                    "SELECT path FROM ducklake_data_file UNION ALL SELECT path FROM"
                        + " ducklake_delete_file"));
      }
    }
  }
}

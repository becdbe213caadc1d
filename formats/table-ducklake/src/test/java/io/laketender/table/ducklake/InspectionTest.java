package io.laketender.table.ducklake;

import static io.laketender.table.ducklake.Tender.options;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.option.Options;
import io.laketender.core.report.CleanupReport;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.report.Failure;
import io.laketender.core.report.InspectionReport;
import io.laketender.core.report.OptimizationReport;
import io.laketender.core.report.StorageSplit;
import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.LakeCase;
import io.laketender.testsupport.ducklake.TestLake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What {@code inspect} says of each fixture, against the disk and against the real run. */
class InspectionTest {
  @TempDir Path directory;

  static List<LakeCase> fixtures() {
    return LakeCase.unencrypted();
  }

  @ParameterizedTest
  @MethodSource("fixtures")
  void theSplitAddsUpAndTheForecastComesTrue(LakeCase fixture) {
    CatalogKind kind =
        fixture.supports(CatalogKind.SQLITE) ? CatalogKind.SQLITE : CatalogKind.DUCKDB;
    try (TestLake lake = fixture.load(kind, directory);
        Tender tender = Tender.later(lake, Duration.ofDays(9))) {
      Options options = options("older_than=7d", "delete_threshold=0.2", "claim_data_path");
      InspectionReport inspection = tender.maintenance().inspect(options);
      inspection.requireSuccess();
      assertThat(inspection.histories().get(0).split().total()).isEqualTo(ownedBytes(lake));

      List<String> existing = lake.files();
      OptimizationReport real = tender.maintenance().optimize(options);

      real.requireSuccess();
      assertThat(counts(inspection.forecast())).isEqualTo(counts(real));
      assertThat(removals(inspection.forecast(), existing)).isEqualTo(removals(real, existing));
      assertThat(split(tender).total()).isEqualTo(ownedBytes(lake));
    }
  }

  @Test
  void countsInlinedRowsAsLiveAndForecastsTheirFlush() {
    try (Client client = Client.onNewLake(CatalogKind.SQLITE, directory);
        Tender tender = Tender.on(client.lake())) {
      long table = client.createTable("events");
      client.insertFile(table, 10).commit();
      client.insertInlined(table, 3).commit();
      client.deleteInlinedRow(table, 11).commit();

      InspectionReport inspection = tender.maintenance().inspect(options("table=events"));

      assertThat(inspection.tables().get(0).liveRows()).isEqualTo(12);
      assertThat(inspection.forecast().compaction().tables())
          .flatExtracting(forecast -> forecast.rewrites())
          .flatExtracting(rewrite -> rewrite.sources())
          .allMatch(source -> source.id() >= 0)
          .extracting(source -> source.kind().name())
          .containsExactly("INLINED_ROWS", "FILES", "FILES");
    }
  }

  /** A DuckDB file is asked about all tables at once, when it has been asked about several. */
  @Test
  void manyTablesLookAsEachDoesAloneAndABrokenOneFailsAlone() {
    try (Client client = Client.onNewLake(CatalogKind.DUCKDB, directory);
        Tender tender = Tender.on(client.lake())) {
      for (int index = 0; index < 14; index++) {
        long table = client.createTable("t" + index);
        client.insertFiles(table, 1 + index % 3);
        if (index % 2 == 0) {
          client.deleteInlined(table, client.currentFiles(table).get(0), 0).commit();
          client.insertInlined(table, 1 + index).commit();
        }
      }
      long broken = client.createTable("broken");
      client
          .lake()
          .execute("INSERT INTO ducklake_inlined_data_tables VALUES (" + broken + ", 'other', 1)");

      InspectionReport all = tender.maintenance().inspect();

      assertThat(all.failures())
          .extracting(Failure::table)
          .contains("main.broken")
          .doesNotContain("main.t13");
      assertThat(all.tables())
          .hasSize(15)
          .allSatisfy(
              table ->
                  assertThat(
                          tender.maintenance().inspect(options("table=" + table.name())).tables())
                      .containsExactly(table));
    }
  }

  @Test
  void eachShareIsWhatLettingItGoFrees() throws IOException {
    try (TestLake lake = LakeCase.named("rewrite_partitioned").load(CatalogKind.SQLITE, directory);
        Tender tender = Tender.on(lake)) {
      tender.maintenance().compact(options("delete_threshold=0")).requireSuccess();
      tender.maintenance().compact().requireSuccess();
      Files.writeString(lake.dataPath().resolve("main/t/ducklake-uncommitted.parquet"), "123");
      Files.writeString(lake.dataPath().resolve("main/t/.tmp-laketender-1"), "45");

      StorageSplit split = split(tender);

      assertThat(split.unverified()).isEqualTo(5);
      assertThat(split.reclaimable()).isZero();
      long before = ownedBytes(lake);
      tender
          .maintenance()
          .cleanup(options("older_than=0", "cleanup_all", "delete_unverified"))
          .requireSuccess();
      assertThat(ownedBytes(lake)).isEqualTo(split.live());
      assertThat(before - ownedBytes(lake) - 5).isPositive().isEqualTo(split.heldByRetention());
    }
  }

  @ParameterizedTest
  @CsvSource({"merge_small_appends, merge, 2", "rewrite_threshold_half, rewrite, 9"})
  void saysWhenTheExtraSpaceComesBack(String fixture, String kind, int days) {
    Options options = options("older_than=7d", "delete_threshold=0.2", "compact_only=" + kind);
    try (TestLake lake = LakeCase.named(fixture).load(CatalogKind.SQLITE, directory);
        Tender tender = Tender.later(lake, Duration.ZERO)) {
      assertThat(tender.maintenance().inspect(options).histories().get(0).replacedFilesExpire())
          .contains(Tender.FIXTURE_TIME.plus(Duration.ofDays(days)));
    }
  }

  private static StorageSplit split(Tender tender) {
    return tender.maintenance().inspect().histories().get(0).split();
  }

  /** The files that DuckLake or Laketender wrote, and those of others that the catalog holds. */
  private static long ownedBytes(TestLake lake) {
    List<String> registered =
        lake.query("SELECT path FROM ducklake_data_file").stream().map(row -> row.get(0)).toList();
    return lake.files().stream()
        .filter(
            file ->
                file.matches("data/.*/(ducklake-|\\.tmp-laketender-)[^/]*")
                    || registered.stream().anyMatch(path -> path.endsWith(file)))
        .mapToLong(file -> lake.root().resolve(file).toFile().length())
        .sum();
  }

  /** The data files, and all files, that each task removes and adds. */
  private static List<String> counts(OptimizationReport report) {
    return report.compaction().tables().stream()
        .flatMap(table -> table.rewrites().stream())
        .map(
            rewrite ->
                "%d (%d) to %d (%d)"
                    .formatted(
                        rewrite.sources().size(),
                        rewrite.sources().stream().mapToInt(source -> source.files()).sum(),
                        rewrite.fragmentsAdded(),
                        foreseeableFiles(rewrite)))
        .sorted()
        .toList();
  }

  /** Only its row ids tell whether a merge needs more than one pair of files for deleted rows. */
  private static int foreseeableFiles(CompactionReport.Rewrite rewrite) {
    boolean keepsHistory =
        !rewrite.flushes()
            && rewrite.sources().stream().anyMatch(source -> source.deletedRows() > 0)
            && rewrite.sources().stream().anyMatch(source -> !source.mustRewrite());
    return keepsHistory ? Math.min(3, rewrite.filesAdded()) : rewrite.filesAdded();
  }

  /** A run may also delete files that it has made itself, which no forecast can name. */
  private static List<Object> removals(OptimizationReport report, List<String> existing) {
    CleanupReport.Pruned pruned = report.cleanup().histories().get(0);
    return List.of(
        pruned.expired(),
        pruned.deleted().stream()
            .filter(gone -> existing.stream().anyMatch(gone.file().location().path()::endsWith))
            .collect(Collectors.toSet()));
  }
}

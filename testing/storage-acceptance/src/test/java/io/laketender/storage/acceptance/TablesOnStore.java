package io.laketender.storage.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.Maintenance;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.storage.Location;
import io.laketender.table.ducklake.DuckLakeOptions;
import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.History;
import io.laketender.testsupport.ducklake.LakeCase;
import io.laketender.testsupport.ducklake.LakeReader;
import io.laketender.testsupport.ducklake.StatisticsAudit;
import io.laketender.testsupport.ducklake.TestLake;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceJudge;
import io.laketender.testsupport.stores.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Maintains a table on a server and its twin on local disk, and has the format's reader compare.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class TablesOnStore {
  Site site;

  abstract TestServer startServer(Path state);

  @BeforeAll
  void start(@TempDir Path state) {
    site = new Site(startServer(state));
  }

  @AfterAll
  void stop() {
    if (site != null) {
      site.close();
    }
  }

  @Test
  void aLanceTableEndsAsOnLocalDisk(@TempDir Path directory) {
    Path twin = directory.resolve("twin");
    LanceJudge local = neglect(LanceJudge.of(twin)).tag("kept", 2);
    var rows = local.scan();
    var taggedRows = local.atVersion(2).scan();
    Location table = site.newFolder();
    site.copy(Location.of(twin), table);

    site.optimize(twin, Site.KEEP_NO_HISTORY);
    site.optimize(table + "/", Site.KEEP_NO_HISTORY);

    LanceJudge result = download(table, directory);
    assertThat(result.scanAndTake()).isEqualTo(rows);
    assertThat(result.atVersion(2).scanAndTake()).isEqualTo(taggedRows);
    assertThat(result.fragmentRows()).containsExactly(rows.size());
    assertThat(result.versions()).hasSize(2).isEqualTo(local.versions());
    assertThat(site.census(table)).isEqualTo(site.census(Location.of(twin)));
  }

  @Test
  void aFolderOfLanceTablesIsInspectedConfiguredAndCompactedInSteps(@TempDir Path directory) {
    Path twin = directory.resolve("twin");
    var rows = neglect(LanceJudge.of(twin)).scan();
    Location folder = site.newFolder();
    site.copy(Location.of(twin), folder.resolve("a.lance"));
    site.copy(Location.of(twin), folder.resolve("b.lance"));
    List<String> untouched = site.files(folder);

    try (Maintenance tables = site.tender().open(folder.toString())) {
      assertThat(tables.inspect().tables()).hasSize(2);
      tables.optimize(Site.KEEP_NO_HISTORY.with(CommonOptions.DRY_RUN, true));
      assertThat(site.files(folder)).isEqualTo(untouched);

      Options onlyB = Options.none().with(CommonOptions.TABLE, "b");
      assertThat(tables.updateConfig(Map.of("owner", "search"), Set.of(), onlyB).failures())
          .isEmpty();
      CompactionReport report =
          tables.commit(
              tables.plan(onlyB).tasks().stream()
                  .map(task -> tables.execute(task, Options.none()))
                  .toList(),
              Options.none());
      assertThat(report.failures()).isEmpty();
    }

    LanceJudge result = download(folder.resolve("b.lance"), directory);
    Map<String, String> config = result.read(dataset -> dataset.getConfig());
    assertThat(config).containsEntry("owner", "search");
    assertThat(result.scanAndTake()).isEqualTo(rows);
    assertThat(result.fragmentRows()).hasSize(1);
  }

  /** Between them the cases flush, merge, rewrite through DuckDB, expire and remove orphans. */
  @ParameterizedTest
  @ValueSource(strings = {"checkpoint_with_expiry", "merge_partition_identity", "rewrite_sorted"})
  void aDuckLakeEndsAsOnLocalDisk(String name, @TempDir Path directory) throws IOException {
    Options keepNothing = Site.KEEP_NO_HISTORY.withText(DuckLakeOptions.DELETE_OLDER_THAN, "0");
    Options options = keepNothing.with(DuckLakeOptions.DELETE_THRESHOLD, 0.01);
    try (TestLake twin = LakeCase.named(name).load(CatalogKind.DUCKDB, directory.resolve("twin"));
        TestLake lake = LakeCase.named(name).load(CatalogKind.DUCKDB, directory.resolve("lake"))) {
      Location data = site.newFolder();
      site.copy(Location.of(Files.move(lake.dataPath(), directory.resolve("uploaded"))), data);
      setDataPath(lake, data);
      List<String> filesBefore = site.files(data);

      for (TestLake each : List.of(twin, lake)) {
        site.optimize(each.target(), options);
        // That run kept the snapshot which it began on.
        site.tender().open(each.target()).cleanup(keepNothing).requireSuccess();
      }

      site.copy(data, Location.of(lake.dataPath()));
      setDataPath(lake, Location.of(lake.dataPath()));
      History history = LakeReader.history(lake);
      assertThat(history).isEqualTo(LakeReader.history(twin));
      assertThat(history.rows().values()).anyMatch(rows -> rows.count() > 0);
      assertThat(StatisticsAudit.faults(lake)).isEmpty();
      assertThat(site.files(data)).hasSizeLessThan(filesBefore.size());
      assertThat(site.census(data)).isEqualTo(site.census(Location.of(twin.dataPath())));
    }
  }

  private static void setDataPath(TestLake lake, Location data) {
    lake.execute("UPDATE ducklake_metadata SET value = '" + data + "/' WHERE key = 'data_path'");
  }

  static LanceJudge neglect(LanceJudge table) {
    table.create("2.1", Batches.sample(0, 100));
    for (int first = 100; first < 500; first += 100) {
      table.append(Batches.sample(first, 100));
    }
    return table.delete("id % 7 = 0");
  }

  LanceJudge download(Location table, Path directory) {
    Path copy = directory.resolve("result");
    site.copy(table, Location.of(copy));
    return LanceJudge.of(copy);
  }
}

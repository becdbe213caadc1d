package io.laketender.table.lance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.report.CompactionReport;
import io.laketender.testsupport.lance.LanceDbJudge;
import io.laketender.testsupport.lance.LanceFixtures;
import io.laketender.testsupport.lance.LanceJudge;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** LanceDB, which holds Lance 13, reads and writes what Laketender leaves. */
class LanceDbTest {
  private static final String FLAGS_ONLY_NEWER_LANCE_READS = "cannot be read by this version";

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "types_v2_0, auto",
    "types_v2_1, auto",
    "types_v2_2, auto",
    "types_v2_2, try-binary-copy",
    "large_values_v2_2, re-encode",
    "schema_evolution, auto",
    "stable_row_ids, auto",
    "struct_list_mixed_nulls, auto",
    "index_fts, auto",
    "types_legacy, auto",
    "overlays, auto"
  })
  void readsTheSameRowsAndCarriesOn(String fixture, String mode) {
    Path table = LanceFixtures.copy(fixture, folder);
    LanceDbJudge lanceDb = LanceDbJudge.of(table);
    List<List<Object>> rows = lanceDb.scan();

    assertThat(Runs.LOCAL.compact(table, "compaction_mode=" + mode).rewrites()).isNotEmpty();
    Runs.LOCAL.cleanup(table, "older_than=0");

    assertThat(lanceDb.scan()).isEqualTo(rows);
    String carryOn =
        """
        await table.delete("id < 2");
        await table.optimize();
        await save(table.query());
        """;
    assertThat(Tables.byId(lanceDb.run(carryOn).rows()))
        .isEqualTo(Tables.byId(rows.stream().filter(row -> (Long) row.get(0) >= 2).toList()));
  }

  @Test
  void fetchesTheSameBlobsFromTheirNewSidecarsAndCompactsThemAgain() {
    Path table = LanceFixtures.copy("blob_v2", folder);
    LanceDbJudge lanceDb = LanceDbJudge.of(table);
    String fetch =
        """
        const rows = await table.query().select(["id"]).withRowId().toArray();
        const blobs = await table.fetchBlobs("blob", rows.map((row) => row._rowid));
        return JSON.stringify(blobs.map((blob) => blob?.toString("hex")));
        """;
    String blobs = lanceDb.run(fetch).text();

    Runs.LOCAL.compact(table, "target_rows_per_fragment=10");
    Runs.LOCAL.cleanup(table, "older_than=0", "delete_unverified=true");

    assertThat(lanceDb.run(fetch).text())
        .contains("null")
        .hasSizeGreaterThan(100_000)
        .isEqualTo(blobs);
    assertThat(lanceDb.run("await table.optimize();" + fetch).text()).isEqualTo(blobs);
  }

  @Test
  void rowsInTheWriteAheadLogAreStillMergedIn() {
    Path table = LanceFixtures.copy("mem_wal", folder);
    LanceDbJudge lanceDb = LanceDbJudge.of(table);

    Runs.LOCAL.compact(table);
    Runs.LOCAL.cleanup(table, "older_than=0", "delete_unverified=true");

    assertThat(lanceDb.run("await save(table.query())").rows()).hasSize(43);
    assertThat(lanceDb.run("await table.optimize(); await save(table.query())").rows()).hasSize(43);
  }

  @Test
  void overlaysSurviveACleanupAndAreFoldedOnceThereAreTooMany() {
    Path table = LanceFixtures.copy("overlays", folder);
    LanceDbJudge lanceDb = LanceDbJudge.of(table);
    List<List<Object>> rows = lanceDb.scan();

    Runs.LOCAL.cleanup(table, "older_than=0", "delete_unverified=true");
    assertThat(lanceDb.scan()).isEqualTo(rows);

    Runs.LOCAL.compact(table, "target_rows_per_fragment=20", "max_overlays_per_fragment=1");
    assertThat(Tables.byId(lanceDb.scan())).isEqualTo(rows);
  }

  @ParameterizedTest
  @CsvSource({"types_v2_0, stable", "types_v2_1, 2.2", "small_appends, 2.0", "small_appends, 2.1"})
  void readsFilesOfAnotherVersionThanTheTables(String fixture, String version) {
    Path table = LanceFixtures.copy(fixture, folder);
    LanceDbJudge lanceDb = LanceDbJudge.of(table);
    List<List<Object>> rows = lanceDb.scan();

    CompactionReport.Table report =
        Runs.LOCAL.compact(table, "data_storage_version=" + version, "excluded_fragment_ids=0");

    assertThat(report.warnings()).singleElement().asString().contains("out for good");
    assertThat(lanceDb.scan()).isEqualTo(rows);
    assertThatThrownBy(LanceJudge.of(table)::scan)
        .hasMessageContaining(FLAGS_ONLY_NEWER_LANCE_READS);

    Runs.LOCAL.compact(table);
    assertThat(lanceDb.run("await table.delete('id < 0'); await save(table.query())").rows())
        .isEqualTo(rows);
  }
}

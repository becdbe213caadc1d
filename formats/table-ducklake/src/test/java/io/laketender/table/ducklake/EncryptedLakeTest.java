package io.laketender.table.ducklake;

import static io.laketender.table.ducklake.Tender.onlyMessage;
import static io.laketender.table.ducklake.Tender.options;
import static io.laketender.table.ducklake.Tender.succeeded;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.option.Options;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.report.CompactionReport;
import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.LakeCase;
import io.laketender.testsupport.ducklake.TestLake;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Maintains the encrypted lake that the extension wrote. DuckDB decrypts the results. */
class EncryptedLakeTest {
  private static final String KEYS =
      "SELECT encryption_key FROM ducklake_data_file UNION ALL SELECT encryption_key FROM"
          + " ducklake_delete_file";

  @TempDir Path directory;
  @TempDir Path elsewhere;

  @ParameterizedTest
  @EnumSource
  void everyNewFileGetsAFreshKeyThatOpensIt(CatalogKind kind) {
    try (TestLake lake = LakeCase.named("encrypted").load(kind, directory);
        TestLake reader = TestLake.onDuckDb(elsewhere);
        Tender tender = Tender.on(lake)) {
      List<List<String>> oldKeys = lake.query(KEYS);
      long rows = tender.maintenance().inspect().tables().get(0).liveRows();

      tender
          .maintenance()
          .optimize(options("check_rows", "older_than=0", "cleanup_all"))
          .requireSuccess();

      succeeded(tender.maintenance().verify(options("full")).failures());
      assertThat(lake.query(KEYS)).doesNotHaveDuplicates().doesNotContainAnyElementsOf(oldKeys);
      List<List<String>> files =
          lake.query(
              "SELECT path, encryption_key FROM ducklake_data_file WHERE end_snapshot IS NULL");
      assertThat(files).hasSize(1);
      assertThat(
              reader.query(
                  "SELECT count(DISTINCT _ducklake_internal_row_id) FROM read_parquet('%s', encryption_config = {footer_key_value: from_base64('%s')})"
                      .formatted(
                          lake.dataPath().resolve("main/t/" + files.get(0).get(0)),
                          files.get(0).get(1))))
          .containsExactly(List.of(String.valueOf(rows)));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"compact_only=flush", "delete_threshold=0"})
  void noTaskOrResultShowsAKey(String option) {
    try (TestLake lake = LakeCase.named("encrypted").load(CatalogKind.SQLITE, directory);
        Tender tender = Tender.on(lake)) {
      List<List<String>> keys = new ArrayList<>(lake.query(KEYS));
      List<RewriteResult> results = tender.prepare(option);

      tender.maintenance().commit(results, options("check_rows")).requireSuccess();

      assertThat(keys.addAll(lake.query(KEYS))).isTrue();
      for (RewriteResult result : results) {
        assertThat(
                new String(result.task().payload().bytes(), UTF_8)
                    + new String(result.payload().bytes(), UTF_8))
            .doesNotContain(keys.stream().map(row -> row.get(0)).toList());
      }
      CompactionReport again = tender.maintenance().commit(results, Options.none());
      succeeded(again.failures());
      assertThat(again.fragmentsAdded()).isZero();
      succeeded(tender.maintenance().verify(options("full")).failures());
    }
  }

  @Test
  void aFileWithAnotherKeyIsNamedAndNothingIsWritten() {
    try (TestLake lake = LakeCase.named("encrypted").load(CatalogKind.SQLITE, directory);
        Tender tender = Tender.on(lake)) {
      lake.execute("UPDATE ducklake_data_file SET encryption_key = 'AAAAAAAAAAAAAAAAAAAAAA=='");
      List<String> files = lake.files();

      assertThat(
              onlyMessage(tender.maintenance().compact(options("delete_threshold=0")).failures()))
          .contains(".parquet is damaged", "does not decrypt")
          .doesNotContain("AAAAAAAA");
      assertThat(lake.files()).isEqualTo(files);
    }
  }
}

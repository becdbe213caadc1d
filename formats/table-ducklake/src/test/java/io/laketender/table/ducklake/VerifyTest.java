package io.laketender.table.ducklake;

import static io.laketender.table.ducklake.Tender.onlyMessage;
import static io.laketender.table.ducklake.Tender.options;
import static io.laketender.table.ducklake.Tender.succeeded;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.option.Options;
import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.LakeCase;
import io.laketender.testsupport.ducklake.TestLake;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A full verify compares the catalog's statistics with the files' values. */
class VerifyTest {
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "merge_all_types",
        "added_files_hive_merge",
        "merge_after_add_column_rewrite",
        "merge_schema_evolution"
      })
  void whatDuckDbWroteIsSoundAndSoIsWhatItBecomes(String name) {
    try (TestLake lake = LakeCase.named(name).load(CatalogKind.DUCKDB, directory);
        Tender tender = Tender.on(lake)) {
      succeeded(tender.maintenance().verify(options("full")).failures());
      succeeded(tender.maintenance().compact(Options.none()).failures());
      succeeded(tender.maintenance().verify(options("full")).failures());
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          min_value = '1' WHERE column_id = 1 | column id has nothing below '1'
          max_value = 'v1' WHERE column_id = 2 | column s has nothing above 'v1'
          value_count = 0 WHERE column_id = 2 | column s has only nulls
          """)
  void statisticsThatHideRowsAreReportedWithTheirFile(String change, String complaint) {
    try (TestLake lake = LakeCase.named("merge_nothing_to_do").load(CatalogKind.SQLITE, directory);
        Tender tender = Tender.on(lake)) {
      lake.execute("UPDATE ducklake_file_column_stats SET " + change);

      succeeded(tender.maintenance().verify(Options.none()).failures());
      assertThat(onlyMessage(tender.maintenance().verify(options("full")).failures()))
          .contains(lake.files().get(0), complaint);
    }
  }
}

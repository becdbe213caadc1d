package io.laketender.table.ducklake;

import static io.laketender.table.ducklake.Tender.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.option.Options;
import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.LakeCase;
import io.laketender.testsupport.ducklake.LakeReader;
import io.laketender.testsupport.ducklake.TestLake;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The catalog decides the order of a new file's rows, and its folder. */
class LayoutTest {
  @TempDir Path directory;

  @ParameterizedTest
  @EnumSource
  void sortsByMacrosOfTheLake(CatalogKind kind) {
    try (TestLake lake = LakeCase.named("merge_sorted").load(kind, directory);
        TestLake reader =
            LakeCase.named("merge_sorted").load(CatalogKind.DUCKDB, directory.resolve("reader"));
        Tender tender = Tender.on(lake)) {
      lake.execute(
          """
          INSERT INTO ducklake_macro VALUES (0, 90, 'Scatter', 1, NULL), (0, 91, 'the rest', 1, NULL), (0, 92, 'scatter', 0, 1);
          INSERT INTO ducklake_macro_impl VALUES (90, 0, 'duckdb', '"the rest"(a * 7, size)', 'scalar'),
            (91, 0, 'duckdb', '(a % b)', 'scalar'), (92, 0, 'duckdb', '0', 'scalar');
          INSERT INTO ducklake_macro_parameters VALUES
            (90, 0, 0, 'a', 'int32', 'NULL', 'unknown'), (90, 0, 1, 'size', 'unknown', '5', 'int32'),
            (91, 0, 0, 'a', 'unknown', 'NULL', 'unknown'), (91, 0, 1, 'b', 'unknown', 'NULL', 'unknown');
          UPDATE ducklake_sort_expression SET expression = 'scatter(id)' WHERE sort_key_index = 0
          """);
      List<String> before = lake.files();

      rows(tender.lake().mergeAdjacentFiles(Options.none()));

      String merged =
          lake.files().stream().filter(file -> !before.contains(file)).findFirst().orElseThrow();
      String ids = "SELECT id FROM read_parquet('%s')".formatted(directory.resolve(merged));
      assertThat(reader.query(ids))
          .isEqualTo(reader.query(ids + " ORDER BY id * 7 % 5 DESC, id"))
          .isNotEqualTo(reader.query(ids + " ORDER BY id"));
    }
  }

  @Test
  void flushesPartitionsIntoTheTablesFolderIfHiveFoldersAreOff() {
    LakeCase partitioned = LakeCase.named("flush_partitioned");
    try (TestLake lake = partitioned.load(CatalogKind.SQLITE, directory);
        Tender tender = Tender.on(lake)) {
      lake.execute(
          "INSERT INTO ducklake_metadata VALUES ('hive_file_pattern', 'false', NULL, NULL)");

      rows(tender.lake().flushInlinedData(Options.none()));

      assertThat(lake.files()).hasSizeGreaterThan(2).noneMatch(file -> file.contains("="));
      FixtureCasesTest.assertHistoryKept(partitioned, LakeReader.history(lake));
    }
  }
}

package io.laketender.testsupport.ducklake;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class LakeReaderTest {
  @TempDir Path directory;

  static List<LakeCase> cases() {
    return LakeCase.unencrypted();
  }

  @ParameterizedTest
  @MethodSource("cases")
  void readsWhatTheExtensionReadBeforeMaintenance(LakeCase lakeCase) {
    try (TestLake lake = lakeCase.loadVerbatim(CatalogKind.DUCKDB, directory)) {
      assertSame(LakeReader.history(lake), lakeCase.before());
    }
  }

  @ParameterizedTest
  @MethodSource("cases")
  void readsWhatTheExtensionReadAfterMaintenance(LakeCase lakeCase) {
    try (TestLake lake = lakeCase.loadAfter(directory)) {
      assertSame(LakeReader.history(lake), lakeCase.after());
      assertThat(LakeReader.wholeFeeds(lake)).isEqualTo(lakeCase.wholeFeedsAfter());
    }
  }

  @ParameterizedTest
  @EnumSource(CatalogKind.class)
  void readsInlinedRowsAndForeignFilesOnEveryCatalog(CatalogKind kind) {
    for (String name :
        List.of("flush_schema_evolution", "flush_file_deletes", "added_files_hive_rewrite")) {
      LakeCase lakeCase = LakeCase.named(name);
      try (TestLake lake = lakeCase.load(kind, directory.resolve(name))) {
        assertSame(LakeReader.history(lake), lakeCase.before());
        assertThat(LakeReader.wholeFeeds(lake)).isEqualTo(lakeCase.wholeFeedsBefore());
      }
    }
  }

  @Test
  void seesLaterRowsLeakWhenPartialMaxIsLost() {
    LakeCase lakeCase = LakeCase.named("merge_small_appends");
    try (TestLake lake = lakeCase.loadAfter(directory)) {
      lake.execute("UPDATE ducklake_data_file SET partial_max = NULL");

      assertThat(LakeReader.history(lake).rows()).isNotEqualTo(lakeCase.after().rows());
    }
  }

  private static void assertSame(History actual, History expected) {
    assertThat(actual.rows()).containsExactlyEntriesOf(expected.rows());
    assertThat(actual.changes()).containsExactlyEntriesOf(expected.changes());
  }
}

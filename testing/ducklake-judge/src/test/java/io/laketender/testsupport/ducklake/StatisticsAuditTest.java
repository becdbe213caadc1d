package io.laketender.testsupport.ducklake;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StatisticsAuditTest {
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "merge_all_types",
        "merge_variant_geometry",
        "flush_deletes_updates",
        "rewrite_deletion_vectors",
        "added_files_hive_rewrite",
        "rewrite_schema_evolution",
        "merge_twice"
      })
  void acceptsWhatTheExtensionWrote(String name) {
    try (TestLake lake = LakeCase.named(name).loadAfter(directory)) {
      assertThat(StatisticsAudit.faults(lake)).isEmpty();
    }
  }

  @Test
  void findsThatTheExtensionCountsNullStructsInAListTwice() {
    try (TestLake lake = LakeCase.named("merge_nested_evolution").loadAfter(directory)) {
      assertThat(StatisticsAudit.faults(lake))
          .anyMatch(fault -> fault.endsWith("x null_count is 8 in the catalog but 4 in the file"));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          ducklake_data_file SET record_count = 1            | record_count is 1
          ducklake_data_file SET footer_size = 1             | footer_size is 1
          ducklake_data_file SET partial_max = NULL          | partial_max is
          ducklake_file_column_stats SET null_count = 9      | null_count is 9
          ducklake_file_column_stats SET max_value = '1'     | is said to span
          ducklake_file_column_stats SET column_id = 99      | has no statistics
          ducklake_table_column_stats SET min_value = '3'    | the table's statistics leave out
          """)
  void findsAPlantedFault(String update, String message) {
    try (TestLake lake = LakeCase.named("merge_small_appends").loadAfter(directory)) {
      lake.execute("UPDATE " + update);

      assertThat(StatisticsAudit.faults(lake)).anyMatch(fault -> fault.contains(message));
    }
  }
}

package io.laketender.table.ducklake;

import static io.laketender.table.ducklake.Tender.onlyMessage;
import static io.laketender.table.ducklake.Tender.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.option.Options;
import io.laketender.testkit.InMemoryStore;
import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.LakeCase;
import io.laketender.testsupport.ducklake.TestLake;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No file gets into another partition because the catalog's labels are missing or stacked. */
class PartitionLabelsTest {
  private static final String LABELS =
      """
      SELECT v.partition_key_index, v.partition_value, f.record_count FROM ducklake_data_file f
      JOIN ducklake_file_partition_value v ON v.data_file_id = f.data_file_id
      WHERE f.partial_max IS NOT NULL ORDER BY 1, 2, 3
      """;

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DELETE FROM ducklake_file_partition_value",
        "UPDATE ducklake_file_partition_value SET partition_key_index = 1",
        "INSERT INTO ducklake_file_partition_value SELECT data_file_id, table_id, 0, 'x' FROM"
            + " ducklake_data_file"
      })
  void theFoldersTellWhatTheCatalogDoesNot(String damage) {
    assertThat(mergedAfter(damage, "damaged"))
        .isNotEmpty()
        .isEqualTo(mergedAfter("UPDATE ducklake_table SET table_id = table_id", "sound"));
  }

  @Test
  void aFileOfNoKnownPartitionIsLeftAndReported() {
    try (TestLake lake =
            LakeCase.named("merge_partition_time").load(CatalogKind.SQLITE, directory);
        Tender tender = Tender.on(lake)) {
      lake.execute(
          "DELETE FROM ducklake_file_partition_value; UPDATE ducklake_partition_column SET"
              + " transform = 'bucket(4)'");

      DuckLakeResult<DuckLake.CompactedFiles> result =
          tender.lake().mergeAdjacentFiles(Options.none());

      assertThat(rows(result)).isEmpty();
      assertThat(result.notes()).isNotEmpty().allMatch(note -> note.contains("which partition"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"s3://bucket/lakes//sales/", "gs://bucket/lakes/./sales/"})
  void aDataPathThatAnObjectStoreWouldSpellOtherwiseIsRefused(String path) {
    InMemoryStore store = new InMemoryStore();
    try (TestLake lake = LakeCase.named("flush_inserts").load(CatalogKind.SQLITE, directory);
        Tender tender =
            new Tender(lake.target(), Tender.builder().store(path.substring(0, 2), store))) {
      lake.execute(
          "UPDATE ducklake_metadata SET value = '%s' WHERE key = 'data_path'".formatted(path));

      assertThat(onlyMessage(tender.lake().flushInlinedData(Options.none()).failures()))
          .contains("empty or dotted folder name");
      assertThat(onlyMessage(tender.maintenance().cleanup().failures()))
          .contains("empty or dotted folder name");
    }
  }

  private List<List<String>> mergedAfter(String change, String folder) {
    try (TestLake lake =
            LakeCase.named("merge_partition_time")
                .load(CatalogKind.SQLITE, directory.resolve(folder));
        Tender tender = Tender.on(lake)) {
      lake.execute(change);
      rows(tender.lake().mergeAdjacentFiles(Options.none()));
      return lake.query(LABELS);
    }
  }
}

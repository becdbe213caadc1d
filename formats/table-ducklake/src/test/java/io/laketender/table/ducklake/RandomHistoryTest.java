package io.laketender.table.ducklake;

import static io.laketender.table.ducklake.Tender.options;
import static io.laketender.table.ducklake.Tender.succeeded;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.option.Options;
import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.History;
import io.laketender.testsupport.ducklake.LakeReader;
import io.laketender.testsupport.ducklake.StatisticsAudit;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whatever the writes before it, maintenance leaves every snapshot as it was. */
class RandomHistoryTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({"1, SQLITE", "2, SQLITE", "3, POSTGRES", "4, DUCKDB"})
  void everySnapshotKeepsItsRowsIdsAndChanges(long seed, CatalogKind kind) {
    Random random = new Random(seed);
    try (Client client = Client.onNewLake(kind, directory);
        Tender tender = Tender.on(client.lake())) {
      long table = client.createTable("events");
      for (int round = 0; round < 5; round++) {
        for (int write = 0; write < 5; write++) {
          write(client, table, random);
        }
        History before = LakeReader.history(client.lake());
        List<Long> ids = Client.ids(before, table);

        for (int step = 0; step < 3; step++) {
          succeeded(maintain(tender.lake(), random).failures());
        }

        History after = LakeReader.history(client.lake());
        assertThat(after.limitedTo(before)).isEqualTo(before);
        assertThat(Client.ids(after, table)).isEqualTo(ids);
      }
      assertThat(
              client.number(
                  "SELECT count(*) FROM ducklake_snapshot_changes WHERE changes_made LIKE"
                      + " '%inline_flush%'"))
          .isGreaterThan(3);
      assertThat(StatisticsAudit.faults(client.lake())).isEmpty();
    }
  }

  private static DuckLakeResult<?> maintain(DuckLake lake, Random random) {
    return switch (random.nextInt(4)) {
      case 0 -> lake.flushInlinedData(Options.none());
      case 1 -> lake.mergeAdjacentFiles(options("check_rows"));
      case 2 -> lake.rewriteDataFiles(options("check_rows", "delete_threshold=0.2"));
      default -> lake.cleanupOldFiles(options("cleanup_all"));
    };
  }

  private static void write(Client client, long table, Random random) {
    List<Long> inlined =
        client.numbers(
            "SELECT row_id FROM ducklake_inlined_data_"
                + table
                + "_0 WHERE end_snapshot IS NULL ORDER BY 1");
    // Only files without a delete file, since the client cannot tell which of their rows are left.
    List<Long> files =
        client.numbers(
            """
            SELECT data_file_id FROM ducklake_data_file f WHERE table_id = %1$d AND end_snapshot IS NULL
              AND data_file_id NOT IN (SELECT data_file_id FROM ducklake_delete_file)
              AND record_count > 2 + (SELECT count(*) FROM ducklake_inlined_delete_%1$d WHERE file_id = f.data_file_id) ORDER BY 1
            """
                .formatted(table));
    int choice = random.nextInt(6);
    Client.Pending write;
    if (choice == 0 && !inlined.isEmpty()) {
      write = client.deleteInlinedRow(table, inlined.get(random.nextInt(inlined.size())));
    } else if (choice <= 2 && !files.isEmpty()) {
      long file = files.get(random.nextInt(files.size()));
      long deleted =
          client.number(
              "SELECT count(*) FROM ducklake_inlined_delete_" + table + " WHERE file_id = " + file);
      // The extension's feed misdates a plain delete file on a merged file, until a flush dates it.
      boolean plain =
          client.number(
                  "SELECT count(partial_max) FROM ducklake_data_file WHERE data_file_id = " + file)
              == 0;
      write =
          plain && random.nextBoolean()
              ? client.deleteByFile(table, file, 1)
              : client.deleteInlined(table, file, 1 + deleted);
    } else {
      write = random.nextBoolean() ? client.insertFile(table, 4) : client.insertInlined(table, 3);
    }
    assertThat(write.commit()).isTrue();
  }
}

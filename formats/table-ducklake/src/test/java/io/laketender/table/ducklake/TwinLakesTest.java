package io.laketender.table.ducklake;

import static io.laketender.table.ducklake.Tender.options;
import static io.laketender.table.ducklake.Tender.succeeded;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.report.OptimizationReport;
import io.laketender.testsupport.ducklake.ExtensionClient;
import io.laketender.testsupport.ducklake.TestLake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Two PostgreSQL lakes get the same writes for five days. {@code CHECKPOINT} maintains one and
 * {@code optimize} the other, whose writer stays attached throughout.
 */
@EnabledIf(value = RealExtensionTest.AVAILABLE, disabledReason = RealExtensionTest.ABSENT)
class TwinLakesTest {
  private static final int DAYS = 5;
  private static final int STATEMENTS_A_DAY = 24;
  private static final String RETENTION =
      "CALL lake.set_option('expire_older_than', '36 hours'); CALL"
          + " lake.set_option('delete_older_than', '12 hours')";

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"ENCRYPTED false", "ENCRYPTED true"})
  void optimizeLeavesNoMoreThanCheckpointDoes(String encryption) throws IOException {
    RandomStatements statements =
        new RandomStatements(new Random(Long.getLong("ducklake.seed", 0))).withoutMacros();
    try (TestLake ours = TestLake.onPostgres(directory.resolve("ours"));
        TestLake twin = TestLake.onPostgres(directory.resolve("twin"));
        ExtensionClient ourWriter = new ExtensionClient().attach(ours, encryption);
        ExtensionClient twinWriter = new ExtensionClient().attach(twin, encryption);
        Tender tender = Tender.on(ours)) {
      String writes = RETENTION + ";" + statements.first();
      for (int day = 1; day <= DAYS; day++) {
        writes += ";" + statements.next(STATEMENTS_A_DAY);
        ourWriter.execute(writes);
        twinWriter.execute(writes);
        writes = "SELECT 1";

        twinWriter.execute("CHECKPOINT");
        // With its past moved, the catalog looks like another one to a cleanup.
        OptimizationReport report = tender.maintenance().optimize(options("claim_data_path"));
        succeeded(report.compaction().failures());
        succeeded(report.cleanup().failures());

        for (String query :
            List.of("FROM t ORDER BY id", "SELECT count(*), min(n), max(n) FROM t")) {
          assertThat(ourWriter.lines(query)).as("day %d", day).isEqualTo(twinWriter.lines(query));
        }
        assertThat(liveFiles(ours))
            .as("live files on day %d", day)
            .isLessThanOrEqualTo(liveFiles(twin));
        assertThat(catalogRows(ours))
            .as("catalog rows on day %d, %s beside %s", day, rowsByTable(ours), rowsByTable(twin))
            .isLessThanOrEqualTo(catalogRows(twin) * 11 / 10);
        letADayPass(ours);
        letADayPass(twin);
      }
      succeeded(tender.maintenance().verify(options("full")).failures());
      assertThat(
              ours.query("SELECT 1 FROM ducklake_snapshot WHERE snapshot_id < " + STATEMENTS_A_DAY))
          .isEmpty();
    }
  }

  private static int liveFiles(TestLake lake) {
    return lake.query(
            """
            SELECT path FROM ducklake_data_file WHERE end_snapshot IS NULL UNION ALL
            SELECT d.path FROM ducklake_delete_file d JOIN ducklake_data_file f USING (data_file_id)
            WHERE d.end_snapshot IS NULL AND f.end_snapshot IS NULL
            """)
        .size();
  }

  private static int catalogRows(TestLake lake) {
    return rowsByTable(lake).values().stream().mapToInt(Integer::intValue).sum();
  }

  private static Map<String, Integer> rowsByTable(TestLake lake) {
    Map<String, Integer> rows = new TreeMap<>();
    for (List<String> table :
        lake.query("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")) {
      rows.put(table.get(0), lake.query("SELECT 1 FROM " + table.get(0)).size());
    }
    rows.values().removeIf(count -> count == 0);
    return rows;
  }

  /** The extension reads no clock but the real one, so the lake's past is moved back instead. */
  private static void letADayPass(TestLake lake) throws IOException {
    lake.execute(
        """
        UPDATE ducklake_snapshot SET snapshot_time = snapshot_time - INTERVAL '1 day';
        UPDATE ducklake_files_scheduled_for_deletion SET schedule_start = schedule_start - INTERVAL '1 day'
        """);
    for (String name : lake.files()) {
      Path file = lake.root().resolve(name);
      Files.setLastModifiedTime(
          file,
          FileTime.from(Files.getLastModifiedTime(file).toInstant().minus(Duration.ofDays(1))));
    }
  }
}

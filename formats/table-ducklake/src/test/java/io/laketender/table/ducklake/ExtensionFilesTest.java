package io.laketender.table.ducklake;

import static io.laketender.table.ducklake.Tender.options;
import static io.laketender.table.ducklake.Tender.rows;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.option.Options;
import io.laketender.core.plan.RewriteResult;
import io.laketender.testsupport.ducklake.ExtensionClient;
import io.laketender.testsupport.ducklake.TestLake;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The real extension writes before, and reads and writes after, what DuckLake's calls cannot do.
 */
@EnabledIf(value = RealExtensionTest.AVAILABLE, disabledReason = RealExtensionTest.ABSENT)
class ExtensionFilesTest {
  private static final String LIVE_FILES = "SELECT count(*) FROM ducklake_list_files('lake', 't')";
  private static final String ROWS = "SELECT rowid, * FROM t ORDER BY ALL";

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void rowsThatWereUpdatedAgainAndAgainKeepEveryRangeOfTheChangeFeed(boolean encrypted) {
    try (TestLake lake = TestLake.onPostgres(directory);
        ExtensionClient client =
            new ExtensionClient()
                .attach(lake, "DATA_INLINING_ROW_LIMIT 0", "ENCRYPTED " + encrypted);
        Tender tender = Tender.on(lake)) {
      client.execute(
          """
          CREATE TABLE t AS SELECT range AS id, 0 AS v FROM range(40); INSERT INTO t SELECT range, 0 FROM range(40, 80);
          UPDATE t SET v = 1 WHERE id % 4 = 0; UPDATE t SET v = 2 WHERE id % 8 = 0;
          DELETE FROM t WHERE id % 16 = 0; DELETE FROM t WHERE id = 1
          """);
      Map<String, List<String>> before = everySnapshotAndRange(client, 6);

      tender.maintenance().optimize(options("check_rows")).requireSuccess();

      assertThat(client.lines(LIVE_FILES)).containsExactly("1");
      assertSameAnswers(client, before);
      assertThat(client.lines("FROM lake.table_changes('t', 7, 7)")).isEmpty();
      assertThat(client.lines("DELETE FROM t WHERE id < 10; SELECT count(*), min(id) FROM t"))
          .containsExactly("66|10");
    }
  }

  @Test
  void theExtensionsRewriteKeepsAColumnThatWasAddedBetweenMergedFiles() {
    try (TestLake lake = TestLake.onPostgres(directory);
        ExtensionClient client = new ExtensionClient().attach(lake);
        Tender tender = Tender.on(lake)) {
      client.execute(
          """
          CREATE TABLE t AS SELECT range AS id FROM range(40); ALTER TABLE t ADD v INT DEFAULT 7;
          INSERT INTO t SELECT range, 8 FROM range(40, 80)
          """);
      List<String> before = client.lines(ROWS);
      tender.maintenance().optimize(options("older_than=0")).requireSuccess();

      tender.maintenance().optimize().requireSuccess();

      assertThat(client.lines(LIVE_FILES)).containsExactly("1");
      assertThat(client.lines(ROWS)).isEqualTo(before);
      assertThat(client.lines("SELECT count(*) FROM lake.table_changes('t', 3, 4)"))
          .containsExactly("40");
      client.execute("DELETE FROM t WHERE id < 20");
      client.execute(
          "BEGIN; CALL ducklake_rewrite_data_files('lake', delete_threshold => 0); COMMIT");
      assertThat(client.lines(ROWS)).isEqualTo(before.subList(20, 80));
    }
  }

  @Test
  void rowsThatAreUpdatedDuringAFlushKeepTheirHistory() {
    try (TestLake lake = TestLake.onPostgres(directory);
        ExtensionClient client = new ExtensionClient().attach(lake);
        Tender tender = Tender.on(lake)) {
      client.execute(
          """
          CREATE TABLE t (id INT, v INT); ALTER TABLE t SET SORTED BY (id DESC);
          INSERT INTO t VALUES (1, 0), (2, 0), (3, 0)
          """);
      List<RewriteResult> first = tender.prepare("compact_only=flush");
      assertThat(client.lines("UPDATE t SET v = 1 WHERE id = 3; FROM t")).hasSize(3);
      assertThat(tender.maintenance().commit(first, Options.none()).fragmentsAdded()).isZero();
      List<RewriteResult> flushed = tender.prepare("compact_only=flush");
      client.execute(
          "UPDATE t SET v = 1 WHERE id = 1; UPDATE t SET v = 2 WHERE id = 1; DELETE FROM t WHERE id"
              + " = 2");
      Map<String, List<String>> before = everySnapshotAndRange(client, 7);

      assertThat(tender.maintenance().commit(flushed, Options.none()).fragmentsAdded()).isOne();

      assertSameAnswers(client, before);
    }
  }

  @Test
  void inlinedVariantsKeepTheirTypes() {
    String types =
        "SELECT id, v::VARCHAR, variant_typeof(v), variant_typeof(v.day) FROM t ORDER BY id";
    try (TestLake lake = TestLake.onDuckDb(directory)) {
      List<String> before;
      try (ExtensionClient client = new ExtensionClient().attach(lake)) {
        client.execute(
            """
            CREATE TABLE t (id INT, v VARIANT);
            INSERT INTO t VALUES (1, {'day': DATE '2024-02-29'}::VARIANT), (2, '7'::VARIANT), (3, 7::VARIANT), (4, NULL)
            """);
        before = client.lines(types);
        client.execute("USE memory; DETACH lake");
      }

      try (Tender tender = Tender.on(lake)) {
        assertThat(rows(tender.lake().flushInlinedData(Options.none()))).hasSize(1);
      }

      try (ExtensionClient client = new ExtensionClient().attach(lake)) {
        assertThat(client.lines(types)).isEqualTo(before);
      }
    }
  }

  private static Map<String, List<String>> everySnapshotAndRange(
      ExtensionClient client, int latest) {
    List<String> queries = new ArrayList<>();
    for (int last = 1; last <= latest; last++) {
      queries.add(
          "SELECT rowid, snapshot_id, * FROM t AT (VERSION => %d) ORDER BY ALL".formatted(last));
      queries.add("SELECT count(*) FROM t AT (VERSION => %d)".formatted(last));
      for (int first = 1; first <= last; first++) {
        queries.add("FROM lake.table_changes('t', %d, %d) ORDER BY ALL".formatted(first, last));
      }
    }
    return queries.stream().collect(toMap(query -> query, client::lines));
  }

  private static void assertSameAnswers(ExtensionClient client, Map<String, List<String>> before) {
    before.forEach((query, lines) -> assertThat(client.lines(query)).as(query).isEqualTo(lines));
  }
}

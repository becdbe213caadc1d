package io.laketender.table.ducklake;

import static io.laketender.table.ducklake.Tender.options;
import static io.laketender.table.ducklake.Tender.rows;
import static io.laketender.table.ducklake.Tender.succeeded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.option.Options;
import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.LakeCase;
import io.laketender.testsupport.ducklake.LakeReader;
import io.laketender.testsupport.ducklake.Migration;
import io.laketender.testsupport.ducklake.StatisticsAudit;
import io.laketender.testsupport.ducklake.TestLake;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What catalog version 1.1 and the extension of DuckDB 2.0 add. */
class CatalogVersion11Test {
  @TempDir Path directory;

  @ParameterizedTest
  @EnumSource
  void aCheckpointKeepsTheHistoryAndFillsTheNewColumns(CatalogKind kind) {
    LakeCase lakeCase = LakeCase.named("flush_deletes_updates");
    try (TestLake lake = Migration.toVersion11(lakeCase.load(kind, directory));
        Tender tender = Tender.on(lake)) {
      String ours =
          " >= " + lake.query("SELECT max(next_file_id) FROM ducklake_snapshot").get(0).get(0);

      succeeded(tender.lake().checkpoint(Options.none()).failures());

      assertThat(LakeReader.history(lake).limitedTo(lakeCase.before()))
          .isEqualTo(lakeCase.before());
      assertThat(StatisticsAudit.faults(lake)).isEmpty();
      for (String files : List.of("data_file", "delete_file")) {
        assertThat(
                lake.query(
                    "SELECT DISTINCT row_group_count FROM ducklake_%1$s WHERE %1$s_id"
                            .formatted(files)
                        + ours))
            .containsExactly(List.of("1"));
      }
      assertThat(
              lake.query(
                  "SELECT DISTINCT CAST(min_is_exact AND max_is_exact AS INT) FROM"
                      + " ducklake_file_column_stats WHERE data_file_id"
                      + ours))
          .containsExactly(List.of("1"));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"SQLITE", "POSTGRES"})
  void aColumnMayHaveTheNameThatBookkeepingHad(CatalogKind kind) {
    try (Client client = Client.onNewLake(kind, directory);
        Tender tender = Tender.on(client.lake())) {
      long table = client.createTable("events");
      client.insertInlined(table, 3).commit();
      client.deleteInlinedRow(table, 1).commit();
      Migration.toVersion11(client.lake())
          .execute(
              """
              ALTER TABLE ducklake_inlined_data_%1$d_0 RENAME COLUMN id TO end_snapshot;
              ALTER TABLE ducklake_inlined_data_%1$d_0 RENAME COLUMN s TO row_id;
              UPDATE ducklake_column SET column_name = CASE column_id WHEN 1 THEN 'end_snapshot' ELSE 'row_id' END WHERE table_id = %1$d
              """
                  .formatted(table));

      succeeded(tender.lake().expireSnapshots(options("older_than=0")).failures());
      assertThat(rows(tender.lake().flushInlinedData(Options.none())))
          .containsExactly(new DuckLake.FlushedRows("main", "events", 2));

      assertThat(client.ids(table)).containsExactly(0L, 2L);
    }
  }

  @Test
  void aShortenedBoundIsNeverCalledExact() {
    try (Client client = Client.onNewLake(CatalogKind.SQLITE, directory);
        Tender tender = Tender.on(client.lake())) {
      long table = client.createTable("events");
      client.insertInlined(table, 2).commit();
      client.insertFiles(table, 1);
      TestLake lake = Migration.toVersion11(client.lake());
      lake.execute(
          """
          UPDATE ducklake_inlined_data_%d_0 SET s = CASE id WHEN 0 THEN 'a' ELSE 'w%s' END;
          UPDATE ducklake_table_column_stats SET min_is_exact = 1, max_is_exact = 1
          """
              .formatted(table, "¿".repeat(300)));
      String bounds =
          "SELECT min_value, min_is_exact, max_value, max_is_exact FROM ducklake_%s_column_stats"
              + " WHERE column_id = 2 AND table_id = "
              + table;

      succeeded(tender.lake().checkpoint(Options.none()).failures());

      assertThat(client.currentFiles(table)).hasSize(1);
      assertThat(lake.query(bounds.formatted("file"))).containsExactly(List.of("a", "1", "x", "0"));
      assertThat(lake.query(bounds.formatted("table")))
          .containsExactly(List.of("a", "1", "x", "0"));
    }
  }

  @Test
  void skippedColumnsGetCountsButNoBounds() {
    try (Client client = Client.onNewLake(CatalogKind.SQLITE, directory);
        Tender tender = Tender.on(client.lake())) {
      long table = client.createTable("events");
      client.insertFiles(table, 2);
      Options events = options("table=events");

      succeeded(
          tender
              .maintenance()
              .updateConfig(Map.of("skip_stats_columns", "S"), Set.of(), events)
              .failures());
      rows(tender.lake().mergeAdjacentFiles(events));

      assertThat(
              client
                  .lake()
                  .query("SELECT value FROM ducklake_metadata WHERE key = 'skip_stats_columns'"))
          .containsExactly(List.of("2"));
      assertThat(
              client
                  .lake()
                  .query(
                      "SELECT count(min_value), count(max_value), min(value_count) > 0 FROM"
                          + " ducklake_file_column_stats WHERE table_id = "
                          + table
                          + " GROUP BY column_id ORDER BY column_id"))
          .containsExactly(List.of("1", "1", "1"), List.of("0", "0", "1"));
      assertThatThrownBy(
              () ->
                  tender
                      .maintenance()
                      .updateConfig(Map.of("skip_stats_columns", "absent"), Set.of(), events))
          .isInstanceOf(InvalidOptionException.class)
          .hasMessageContaining("no column 'absent'");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          table=sales.europe.orders     | sales.europe
          table="Sales"."europe".orders | sales.europe
          schema=sales.europe           | sales.europe
          schema="sales.europe"         | sales.europe
          schema=europe table="orders"  | europe
          """)
  void aNestedSchemaIsNamedByItsPath(String typed, String schema) {
    try (Client client = Client.onNewLake(CatalogKind.SQLITE, directory);
        Tender tender = Tender.on(client.lake())) {
      List<Long> tables =
          List.of(
              client.createTable("orders"),
              client.createTable("orders"),
              client.createTable("orders"));
      for (int index = 0; index < tables.size(); index++) {
        client.insertFiles(tables.get(index), 2 + index);
      }
      TestLake lake = Migration.toVersion11(client.lake());
      addSchema(lake, 90, "sales", "NULL", "NULL");
      addSchema(lake, 91, "europe", "90", "NULL");
      addSchema(lake, 92, "sales.europe", "NULL", "NULL");
      addSchema(lake, 93, "europe", "NULL", "NULL");
      lake.execute(
          "UPDATE ducklake_table SET schema_id = 91 + table_id - %1$d WHERE table_id >= %1$d"
              .formatted(tables.get(0)));
      int files = schema.equals("europe") ? 4 : typed.contains("\"sales.") ? 3 : 2;

      assertThat(rows(tender.lake().mergeAdjacentFiles(options(typed.split(" ", -1)))))
          .containsExactly(new DuckLake.CompactedFiles(schema, "orders", files, 1));
    }
  }

  @ParameterizedTest
  @EnumSource
  void anExpiryKeepsAParentWhileItsChildStays(CatalogKind kind) {
    try (TestLake lake =
            Migration.toVersion11(LakeCase.named("merge_small_appends").load(kind, directory));
        Tender tender = Tender.on(lake)) {
      addSchema(lake, 90, "kept", "NULL", "1");
      addSchema(lake, 91, "child", "90", "NULL");
      addSchema(lake, 92, "gone", "NULL", "1");
      addSchema(lake, 93, "child", "92", "1");
      lake.execute(
          """
          INSERT INTO ducklake_view (view_id, begin_snapshot, schema_id, view_name) VALUES (95, 0, 0, 'v');
          INSERT INTO ducklake_view_column_tag VALUES
            (95, 'a', 0, 1, 'comment', 'replaced'), (95, 'a', 1, NULL, 'comment', 'current'), (96, 'a', 0, NULL, 'comment', 'of no view')
          """);

      succeeded(tender.lake().expireSnapshots(options("older_than=0")).failures());

      assertThat(
              lake.query("SELECT schema_id FROM ducklake_schema WHERE schema_id >= 90 ORDER BY 1"))
          .containsExactly(List.of("90"), List.of("91"));
      assertThat(lake.query("SELECT value FROM ducklake_view_column_tag"))
          .containsExactly(List.of("current"));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "newer_than=2020-01-03, 4",
    "older_than=2020-01-03, 2",
    "newer_than=2020-01-02 older_than=2020-01-05, 3"
  })
  void aMergeTakesTheFilesOfAPeriod(String typed, int merged) {
    try (Client client = Client.onNewLake(CatalogKind.SQLITE, directory);
        Tender tender = Tender.on(client.lake())) {
      long table = client.createTable("events");
      long created = client.latestSnapshot();
      client.insertFiles(table, 6);
      client
          .lake()
          .execute(
              "UPDATE ducklake_snapshot SET snapshot_time = date('2019-12-31', (snapshot_id - %d) || ' days') || ' 12:00:00+00'"
                  .formatted(created));

      assertThat(rows(tender.lake().mergeAdjacentFiles(options(typed.split(" ", -1)))))
          .containsExactly(new DuckLake.CompactedFiles("main", "events", merged, 1));
    }
  }

  @Test
  void aRewriteStopsAtMaxCompactedFiles() {
    try (TestLake lake = LakeCase.named("rewrite_partitioned").load(CatalogKind.SQLITE, directory);
        Tender tender = Tender.on(lake)) {
      Options eager = options("table=t", "delete_threshold=0.01");

      assertThat(rows(tender.lake().rewriteDataFiles(options("max_compacted_files=1").over(eager))))
          .hasSize(1);
      assertThat(rows(tender.lake().rewriteDataFiles(eager))).isNotEmpty();
    }
  }

  private static void addSchema(TestLake lake, long id, String name, String parent, String end) {
    lake.execute(
        "INSERT INTO ducklake_schema VALUES (%d, '%s', 0, %s, '%s', 'main/', true, %s)"
            .formatted(id, UUID.randomUUID(), end, name, parent));
  }
}

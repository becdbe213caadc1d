package io.laketender.table.ducklake;

import static io.laketender.table.ducklake.Tender.options;
import static io.laketender.table.ducklake.Tender.succeeded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.option.Options;
import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.LakeCase;
import io.laketender.testsupport.ducklake.TestLake;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Inlined tables and rows do not pile up, yet nothing goes that a client may still ask for. */
class InlinedTablesTest {
  private static final String LISTED =
      "SELECT table_name FROM ducklake_inlined_data_tables ORDER BY schema_version DESC";
  private static final String VERSION = "SELECT max(schema_version) FROM ducklake_snapshot";

  @TempDir Path directory;

  @ParameterizedTest
  @EnumSource
  void anEmptiedTableLeavesTheListAtOnceAndIsDroppedWhenNoClientCanKnowIt(CatalogKind kind) {
    try (TestLake lake = LakeCase.named("flush_schema_evolution").load(kind, directory)) {
      long version = Long.parseLong(lake.query(VERSION).get(0).get(0));
      List<List<String>> tables = lake.query(LISTED);
      String read = "SELECT * FROM " + tables.get(1).get(0);

      try (Tender tender = Tender.later(lake, Duration.ofHours(1))) {
        succeeded(tender.lake().flushInlinedData(Options.none()).failures());
        assertThat(tender.maintenance().config(Options.none()).toString())
            .doesNotContain("retired");
      }
      assertThat(lake.query(LISTED)).containsExactly(tables.get(0));
      assertThat(lake.query(VERSION)).containsExactly(List.of(String.valueOf(version + 1)));

      expire(lake, Duration.ofDays(3), "versions=0");
      assertThat(lake.query(read)).as("while snapshots of its time stay").isEmpty();
      expire(lake, Duration.ofDays(1), "older_than=0");
      assertThat(lake.query(read)).as("while their transactions may be open").isEmpty();
      lake.execute(
          "INSERT INTO ducklake_snapshot SELECT snapshot_id + 1, snapshot_time, schema_version,"
              + " next_catalog_id, next_file_id FROM ducklake_snapshot");
      expire(lake, Duration.ofDays(3), "older_than=0");
      assertThatThrownBy(() -> lake.query(read)).hasStackTraceContaining(tables.get(1).get(0));
      assertThat(lake.query("SELECT 1 FROM ducklake_metadata WHERE key LIKE '%retired%'"))
          .isEmpty();
    }
  }

  @Test
  void anExpiryUnlistsEmptyTablesAndKeepsThemForTheSchemaVersionInUse() {
    try (TestLake lake =
        LakeCase.named("flush_schema_evolution").load(CatalogKind.SQLITE, directory)) {
      List<List<String>> tables = lake.query(LISTED);
      String oldest = tables.get(tables.size() - 1).get(0);
      lake.execute("DELETE FROM " + oldest);

      expire(lake, Duration.ofDays(1), "versions=0");
      expire(lake, Duration.ofDays(9), "older_than=0");

      assertThat(lake.query(LISTED)).startsWith(tables.get(0)).doesNotContain(List.of(oldest));
      assertThat(lake.query("SELECT * FROM " + oldest)).isEmpty();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"SQLITE", "POSTGRES"})
  void anExpiryRemovesTheRowsThatNoSnapshotSees(CatalogKind kind) {
    try (Client client = Client.onNewLake(kind, directory);
        Tender tender = Tender.on(client.lake())) {
      long table = client.createTable("events");
      client.insertInlined(table, 3).commit();
      long inserted = client.latestSnapshot();
      client.deleteInlinedRow(table, 0).commit();
      client.deleteInlinedRow(table, 1).commit();

      succeeded(tender.lake().expireSnapshots(options("versions=" + inserted)).failures());

      assertThat(client.numbers("SELECT row_id FROM ducklake_inlined_data_" + table + "_0"))
          .containsExactlyInAnyOrder(1L, 2L);
    }
  }

  private static void expire(TestLake lake, Duration later, String which) {
    try (Tender tender = Tender.later(lake, later)) {
      assertThat(Tender.rows(tender.lake().expireSnapshots(options(which)))).isNotEmpty();
    }
  }
}

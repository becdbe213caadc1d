package io.laketender.table.ducklake;

import static io.laketender.table.ducklake.Tender.onlyMessage;
import static io.laketender.table.ducklake.Tender.options;
import static io.laketender.table.ducklake.Tender.rows;
import static io.laketender.table.ducklake.Tender.succeeded;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.option.Options;
import io.laketender.core.storage.Location;
import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.LakeCase;
import io.laketender.testsupport.ducklake.TestLake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Choosing a catalog, a table, a partition or a snapshot. */
class ScopeTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          table=t                          | main t
          table=S1.T                       | s1 t
          table=u                          | s1 u
          schema=s1                        | s1 t;s1 u
          table="Odd ""Schema\"\"".a, b/c    | Odd "Schema" a, b/c
          table=a, b/c                     | Odd "Schema" a, b/c
          """)
  void aTableIsFoundByAnyOfItsSpellings(String option, String tables) {
    try (TestLake lake = LakeCase.named("merge_many_tables").load(CatalogKind.SQLITE, directory);
        Tender tender = Tender.on(lake)) {
      assertThat(rows(tender.lake().mergeAdjacentFiles(options(option, "dry_run"))))
          .extracting(row -> row.schemaName() + " " + row.tableName())
          .containsExactly(tables.split(";", -1));
    }
  }

  @ParameterizedTest
  @EnumSource
  void aNameThatLooksLikeSqlIsOnlyAName(CatalogKind kind) {
    String name = "a\"; DROP TABLE ducklake_table; --'{table}?.";
    try (Client client = Client.onNewLake(kind, directory);
        Tender tender = Tender.on(client.lake())) {
      long table = client.createTable(name);
      client.insertFiles(table, 1);
      client.insertInlined(table, 2).commit();
      String column = "s\"; {table} ?";
      client
          .lake()
          .execute(
              "ALTER TABLE ducklake_inlined_data_%d_0 RENAME COLUMN s TO \"%s\""
                  .formatted(table, column.replace("\"", "\"\"")));
      client
          .lake()
          .execute(
              "UPDATE ducklake_column SET column_name = '%s' WHERE column_id = 2 AND table_id = %d"
                  .formatted(column, table));

      assertThat(rows(tender.lake().flushInlinedData(options("table=" + name))))
          .containsExactly(new DuckLake.FlushedRows("main", name, 2));
      assertThat(rows(tender.lake().mergeAdjacentFiles(options("table=" + name))))
          .containsExactly(new DuckLake.CompactedFiles("main", name, 2, 1));
      assertThat(client.ids(table)).hasSize(12);
    }
  }

  @Test
  void onePartitionIsMergedAloneAndIntoItsOwnFolder() {
    try (TestLake lake =
            LakeCase.named("merge_partition_identity").load(CatalogKind.SQLITE, directory);
        Tender tender = Tender.on(lake)) {
      String column =
          lake.query(
                  "SELECT column_name FROM ducklake_column JOIN ducklake_partition_column USING"
                      + " (column_id)")
              .get(0)
              .get(0);
      List<List<String>> values =
          lake.query("SELECT DISTINCT partition_value FROM ducklake_file_partition_value");
      assertThat(values).hasSize(5);
      for (List<String> value : values) {
        String partition =
            "partition="
                + column
                + "="
                + requireNonNullElse(value.get(0), "__HIVE_DEFAULT_PARTITION__");
        assertThat(rows(tender.lake().mergeAdjacentFiles(options(partition))))
            .as(partition)
            .hasSize(1);
      }

      assertThat(
              lake.files().stream()
                  .collect(groupingBy(file -> Path.of(file).getParent(), counting()))
                  .values())
          .hasSize(5)
          .containsOnly(4L);
      assertThat(lake.query("SELECT partition_value FROM ducklake_file_partition_value"))
          .containsExactlyInAnyOrderElementsOf(values);
    }
  }

  @Test
  void oneBadTableDoesNotStopTheOthers() throws IOException {
    try (TestLake lake = LakeCase.named("merge_many_tables").load(CatalogKind.SQLITE, directory);
        Tender tender = Tender.on(lake)) {
      Location damaged = rows(tender.lake().listFiles(options("table=main.t"))).get(0).dataFile();
      Files.write(
          Path.of(damaged.toString()), new byte[(int) Files.size(Path.of(damaged.toString()))]);

      DuckLakeResult<DuckLake.CompactedFiles> result =
          tender.lake().mergeAdjacentFiles(Options.none());

      assertThat(onlyMessage(result.failures())).contains(damaged.toString());
      assertThat(result.rows()).hasSize(3);
      assertThat(onlyMessage(tender.maintenance().verify(Options.none()).failures()))
          .contains(damaged.toString());
      succeeded(tender.maintenance().verify(options("schema=s1", "full")).failures());
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"DUCKDB", "POSTGRES"})
  void aCatalogMayLiveInAnySchema(CatalogKind kind) {
    try (TestLake lake = LakeCase.named("checkpoint_with_expiry").load(kind, directory);
        Tender tender = Tender.on(lake)) {
      lake.execute("CREATE SCHEMA \"my \"\"lake\"");
      lake.execute(
          lake
              .query(
                  "SELECT table_name FROM information_schema.tables WHERE table_name LIKE"
                      + " 'ducklake%'")
              .stream()
              .map(
                  table ->
                      "CREATE TABLE \"my \"\"lake\".%1$s AS SELECT * FROM %1$s; DROP TABLE %1$s"
                          .formatted(table.get(0)))
              .collect(joining(";")));
      assertThat(onlyMessage(tender.maintenance().inspect().failures()))
          .contains("--metadata-schema");

      DuckLake.Checkpoint checkpoint =
          tender.lake().checkpoint(options("metadata_schema=my \"lake", "retain_versions=1"));

      succeeded(checkpoint.failures());
      assertThat(
              List.of(
                  checkpoint.flushed(),
                  checkpoint.expired(),
                  checkpoint.merged(),
                  checkpoint.rewritten(),
                  checkpoint.oldFiles()))
          .allSatisfy(step -> assertThat(step.rows()).isNotEmpty());
    }
  }

  @Test
  void aDuckDbFileThatThisProcessHasOpenIsShared() throws SQLException {
    try (TestLake lake = LakeCase.named("merge_small_appends").load(CatalogKind.DUCKDB, directory);
        Connection embedders = lake.connect();
        Tender tender = Tender.on(lake)) {
      assertThat(rows(tender.lake().mergeAdjacentFiles(Options.none()))).hasSize(1);
      assertThat(embedders.isValid(0)).isTrue();
    }
  }

  @ParameterizedTest
  @EnumSource
  void filesAreListedAtAnySnapshot(CatalogKind kind) {
    try (Client client = Client.onNewLake(kind, directory);
        Tender tender = Tender.on(client.lake())) {
      long table = client.createTable("events");
      client.insertFiles(table, 2);
      long whole = client.latestSnapshot();
      client.deleteByFile(table, client.currentFiles(table).get(0), 1).commit();
      client.renameTable(table, "archive");

      assertThat(
              rows(
                  tender
                      .lake()
                      .listFiles(options("table=events", "snapshot_version=" + (whole - 1)))))
          .hasSize(1);
      assertThat(
              rows(tender.lake().listFiles(options("table=events", "snapshot_version=" + whole))))
          .extracting(DuckLake.ListedFile::deleteFile)
          .containsExactly(null, null);
      DuckLake.ListedFile first = rows(tender.lake().listFiles(options("table=archive"))).get(0);
      assertThat(Path.of(first.dataFile().toString())).hasSize(first.dataFileSizeBytes());
      assertThat(Path.of(first.deleteFile().toString())).hasSize(first.deleteFileSizeBytes());
      assertThatThrownBy(
              () -> tender.lake().listFiles(options("table=archive", "snapshot_version=99")))
          .hasMessageContaining("no snapshot 99");
      assertThatThrownBy(
              () -> tender.lake().listFiles(options("table=archive", "snapshot_time=2001-01-01")))
          .hasMessageContaining("as old as");
      assertThatThrownBy(() -> tender.lake().listFiles(Options.none()))
          .hasMessageContaining("--table");
    }
  }
}

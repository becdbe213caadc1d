package io.laketender.table.ducklake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.option.Options;
import io.laketender.storage.local.LocalStore;
import io.laketender.testkit.FaultyStore;
import io.laketender.testkit.Operation;
import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.LakeCase;
import io.laketender.testsupport.ducklake.TestLake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Planning keeps a DuckDB file open read-only, and a writer cannot connect until that ends. */
class CatalogFileTest {
  private static final String WRITE =
      "UPDATE ducklake_snapshot_changes SET author = 'other' WHERE snapshot_id = 0";

  private static final String STORAGE_VERSION =
      "SELECT tags['storage_version'] FROM duckdb_databases() WHERE database_name ="
          + " current_database()";

  @TempDir Path directory;

  @Test
  void isFreeForAWriterDuringFileWork() {
    try (TestLake lake =
        LakeCase.named("merge_small_appends").load(CatalogKind.DUCKDB, directory)) {
      FaultyStore store = new FaultyStore(new LocalStore(false));
      store.on(Operation.CREATE).first(() -> lake.execute(WRITE));

      try (Tender tender = Tender.on(lake, store)) {
        assertThat(Tender.rows(tender.lake().mergeAdjacentFiles(Options.none()))).hasSize(1);
      }

      assertThat(lake.query("SELECT 1 FROM ducklake_snapshot_changes WHERE author = 'other'"))
          .hasSize(1);
    }
  }

  @Test
  void isFreeForAWriterAfterACallThatDidNoFileWork() {
    try (TestLake lake = LakeCase.named("merge_nothing_to_do").load(CatalogKind.DUCKDB, directory);
        Tender tender = Tender.on(lake)) {
      assertThat(Tender.rows(tender.lake().mergeAdjacentFiles(Options.none()))).isEmpty();
      lake.execute(WRITE);

      assertThatThrownBy(() -> tender.maintenance().plan(Tender.options("table=absent")))
          .hasMessageContaining("absent");
      lake.execute(WRITE);
    }
  }

  @Test
  void isRefusedWhileThisProcessHasItAttached() throws SQLException {
    try (TestLake lake = LakeCase.named("merge_small_appends").load(CatalogKind.DUCKDB, directory);
        Tender tender = Tender.on(lake);
        Connection other =
            DriverManager.getConnection("jdbc:duckdb:;autoinstall_known_extensions=false");
        Statement statement = other.createStatement()) {
      statement.execute("ATTACH '%s' AS mine".formatted(directory.resolve("catalog.ducklake")));

      assertThat(Tender.onlyMessage(tender.lake().mergeAdjacentFiles(Options.none()).failures()))
          .contains("is attached in this process", "DuckLakeTableFormat.over");

      statement.execute("DETACH mine");
      assertThat(Tender.rows(tender.lake().mergeAdjacentFiles(Options.none()))).hasSize(1);
    }
  }

  @Test
  void keepsAStorageVersionThatOlderClientsRead() {
    try (TestLake lake = LakeCase.named("merge_small_appends").load(CatalogKind.DUCKDB, directory);
        Tender tender = Tender.on(lake)) {
      var before = lake.query(STORAGE_VERSION);

      assertThat(Tender.rows(tender.lake().mergeAdjacentFiles(Options.none()))).hasSize(1);

      assertThat(lake.query(STORAGE_VERSION)).isEqualTo(before);
      assertThat(before.get(0).get(0)).startsWith("v1.");
    }
  }

  @Test
  void mayHaveTheStorageVersionOfDuckDb2() throws IOException {
    try (TestLake old = LakeCase.named("merge_small_appends").load(CatalogKind.DUCKDB, directory);
        TestLake lake = TestLake.onDuckDb(Files.createDirectory(directory.resolve("new")))) {
      old.execute(
          "ATTACH '%s' AS made (STORAGE_VERSION 'latest'); COPY FROM DATABASE catalog TO made; DETACH made"
              .formatted(lake.root().resolve("catalog.ducklake")));
      assertThat(lake.query(STORAGE_VERSION).get(0).get(0)).startsWith("v2.");

      try (Tender tender = Tender.on(lake)) {
        assertThat(Tender.rows(tender.lake().mergeAdjacentFiles(Options.none()))).hasSize(1);
      }
    }
  }

  @Test
  void mayStoreADataPathThatStartsFromHome() {
    try (TestLake lake = LakeCase.named("merge_small_appends").load(CatalogKind.DUCKDB, directory);
        Tender tender = Tender.on(lake)) {
      Path home = Path.of(System.getenv().getOrDefault("HOME", System.getProperty("user.home")));
      lake.execute(
          "UPDATE ducklake_metadata SET value = '~/%s/' WHERE key = 'data_path'"
              .formatted(home.relativize(lake.dataPath())));

      assertThat(
              Tender.rows(
                  tender
                      .lake()
                      .mergeAdjacentFiles(Tender.options("table=\"T\"", "schema=\"main\""))))
          .hasSize(1);

      assertThat(lake.files()).hasSize(6);
    }
  }

  @Test
  void mayHaveAnyName() throws IOException {
    LakeCase.named("merge_small_appends").load(CatalogKind.DUCKDB, directory).close();
    Path odd =
        Files.move(directory.resolve("catalog.ducklake"), directory.resolve("it's; a lake.db"));

    try (Tender tender = new Tender("ducklake:" + odd, Tender.builder())) {
      assertThat(Tender.rows(tender.lake().mergeAdjacentFiles(Options.none()))).hasSize(1);
    }
  }
}

package io.laketender.table.ducklake;

import static io.laketender.table.ducklake.Tender.options;
import static io.laketender.table.ducklake.Tender.rows;
import static io.laketender.table.ducklake.Tender.succeeded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.LaketenderException;
import io.laketender.core.option.Options;
import io.laketender.table.ducklake.internal.jdbc.Access;
import io.laketender.table.ducklake.internal.jdbc.Catalog;
import io.laketender.table.ducklake.internal.jdbc.CatalogAddress;
import io.laketender.table.ducklake.internal.jdbc.Connector;
import io.laketender.table.ducklake.internal.jdbc.Deadlines;
import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.LakeCase;
import io.laketender.testsupport.ducklake.TestLake;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A transaction depends on no setting of the database, and neither waits nor holds for ever. */
class CatalogSessionTest {
  private static final Duration SHORT = Duration.ofMillis(300);
  private static final Duration LONG = Duration.ofMinutes(5);
  private static final String WRITE = "INSERT INTO ducklake_snapshot (snapshot_id) VALUES (999)";

  @TempDir Path directory;

  private TestLake load(CatalogKind kind) {
    return LakeCase.named("merge_small_appends").load(kind, directory);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anotherLakeOnTheSearchPathIsNotMixedIn(boolean borrowed) {
    try (Client client = Client.onNewLake(CatalogKind.POSTGRES, directory)) {
      TestLake lake = client.lake();
      long table = client.createTable("events");
      client.insertFiles(table, 2);
      String deletes = "ducklake_inlined_delete_" + table;
      lake.execute(
          """
          CREATE SCHEMA postgres;
          CREATE TABLE postgres.%s AS SELECT %d::BIGINT AS file_id, 0::BIGINT AS row_id, 1::BIGINT AS begin_snapshot
          """
              .formatted(deletes, client.currentFiles(table).get(0)));

      try (Tender tender =
          borrowed
              ? new Tender(Interposed.TARGET, new Interposed(lake, Connection::commit).builder())
              : Tender.on(lake)) {
        assertThat(rows(tender.lake().flushInlinedData(Options.none()))).isEmpty();
        assertThat(rows(tender.lake().mergeAdjacentFiles(Options.none()))).hasSize(1);
      }

      assertThat(client.number("SELECT count(*) FROM postgres." + deletes)).isOne();
    }
  }

  @Test
  void aWriterGetsThroughWhileARunIsFrozenInItsCommit() {
    try (TestLake lake = load(CatalogKind.POSTGRES)) {
      Catalog catalog = catalog(lake, new Deadlines(LONG, LONG, SHORT));

      assertThatThrownBy(
              () ->
                  catalog.run(
                      Access.WRITE,
                      () -> {},
                      sql -> {
                        lake.execute("SET lock_timeout = '1min';" + WRITE);
                        return sql.number("SELECT 1 AS value");
                      }))
          .hasMessageContaining("rolled back");

      assertThat(lake.query("SELECT 1 FROM ducklake_snapshot WHERE snapshot_id = 999")).hasSize(1);
    }
  }

  @Test
  void aServerThatFallsSilentIsGivenUp() {
    try (TestLake lake = load(CatalogKind.POSTGRES)) {
      Catalog catalog = catalog(lake, new Deadlines(LONG, SHORT, LONG));

      assertThatThrownBy(
              () ->
                  catalog.run(
                      Access.READ, () -> {}, sql -> sql.texts("SELECT pg_sleep(60) AS value")))
          .isInstanceOf(LaketenderException.class)
          .hasMessageContaining("the server does not answer");
    }
  }

  @Test
  void anInterruptEndsTheWaitForAnAnswer() {
    try (TestLake lake = load(CatalogKind.POSTGRES)) {
      try {
        assertThatThrownBy(
                () ->
                    catalog(lake, Deadlines.USUAL)
                        .run(
                            Access.READ,
                            () -> {},
                            sql -> {
                              Thread.currentThread().interrupt();
                              return sql.texts("SELECT pg_sleep(60) AS value");
                            }))
            .isInstanceOf(CancellationException.class);
      } finally {
        Thread.interrupted();
      }
    }
  }

  @Test
  void anInterruptEndsTheTriesOnABusyCatalog() {
    AtomicInteger tries = new AtomicInteger();
    try (TestLake lake = load(CatalogKind.SQLITE);
        Tender tender =
            new Tender(
                Interposed.TARGET,
                new Interposed(
                        lake,
                        real -> {
                          tries.incrementAndGet();
                          Thread.currentThread().interrupt();
                          throw new SQLException("database is locked", "", 5);
                        })
                    .builder())) {
      try {
        assertThatThrownBy(() -> tender.maintenance().cleanup(options("older_than=0")))
            .isInstanceOf(CancellationException.class);
      } finally {
        Thread.interrupted();
      }
      assertThat(tries).hasValue(1);
    }
  }

  @Test
  void anOpenReaderOfADroppedTableHoldsUpNeitherTheExpiryNorItsWriters() throws SQLException {
    try (Client client = Client.onNewLake(CatalogKind.POSTGRES, directory);
        Tender tender = Tender.on(client.lake())) {
      long table = client.createTable("scratch");
      client.insertInlined(table, 1).commit();
      client.dropTable(table);
      String inlined = "ducklake_inlined_data_" + table + "_0";
      String exists = "SELECT count(to_regclass('%s'))".formatted(inlined);
      try (Connection reader = client.lake().connect();
          Statement statement = reader.createStatement()) {
        reader.setAutoCommit(false);
        statement.execute("SELECT * FROM " + inlined);

        succeeded(tender.maintenance().cleanup(options("older_than=0")).failures());

        assertThat(client.number(exists)).isOne();
        reader.rollback();
      }
      client.createTable("next");
      succeeded(tender.maintenance().cleanup(options("older_than=0")).failures());
      assertThat(client.number(exists)).isZero();
    }
  }

  @Test
  void aDuckDbFileIsLetGoWhenPlanningGetsStuck() throws InterruptedException {
    try (TestLake lake = load(CatalogKind.DUCKDB)) {
      Connector connector = CatalogAddress.connector(lake.target(), Map.of());
      connector.keepOpen(true);
      catalog(lake, Deadlines.USUAL).run(Access.READ, () -> {}, sql -> sql);

      for (int tries = 0; tries < 300 && !canWrite(lake); tries++) {
        Thread.sleep(SHORT.toMillis());
      }

      assertThat(lake.query("SELECT 1 FROM ducklake_snapshot WHERE snapshot_id = 999")).hasSize(1);
    }
  }

  private static boolean canWrite(TestLake lake) {
    try {
      lake.execute(WRITE);
      return true;
    } catch (IllegalStateException locked) {
      return false;
    }
  }

  private static Catalog catalog(TestLake lake, Deadlines deadlines) {
    return new Catalog(
        CatalogAddress.connector(lake.target(), Map.of()), Optional.empty(), deadlines);
  }
}

package io.laketender.table.ducklake;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.History;
import io.laketender.testsupport.ducklake.LakeCase;
import io.laketender.testsupport.ducklake.LakeReader;
import io.laketender.testsupport.ducklake.TestLake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Stands in for DuckDB as a writer of tables {@code (id INTEGER, s VARCHAR)}. It commits as the
 * extension does, blind spots included: by racing for the next snapshot id and, having lost, by
 * looking for conflicts in the log of changes alone. A row's id is also its value.
 */
final class Client implements AutoCloseable {
  private static final Set<String> AGAINST_INSERT =
      Set.of("dropped_table", "deleted_from_table", "inlined_delete");
  private static final Set<String> AGAINST_INLINED_DELETE =
      Set.of("dropped_table", "inlined_delete", "inline_flush");
  private static final Set<String> AGAINST_FILE_DELETE =
      Set.of("dropped_table", "merge_adjacent", "rewrite_delete");

  /** A transaction that has begun. */
  interface Pending {
    /** False if it found a conflict and gave up. */
    boolean commit();
  }

  private final TestLake lake;
  private final Connection scratch;
  private Connection catalog;

  private Client(TestLake lake) {
    this.lake = lake;
    Properties settings = new Properties();
    settings.setProperty("autoinstall_known_extensions", "false");
    settings.setProperty("threads", "1");
    try {
      scratch = DriverManager.getConnection("jdbc:duckdb:", settings);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** A writer of a new lake, which has only the table {@code main.t} with one file. */
  static Client onNewLake(CatalogKind kind, Path directory) {
    return new Client(LakeCase.named("merge_nothing_to_do").load(kind, directory));
  }

  TestLake lake() {
    return lake;
  }

  long number(String sql) {
    return numbers(sql).get(0);
  }

  List<Long> numbers(String sql) {
    return texts(sql).stream().map(Long::valueOf).toList();
  }

  long latestSnapshot() {
    return number("SELECT max(snapshot_id) FROM ducklake_snapshot");
  }

  List<Long> currentFiles(long table) {
    return numbers(
        "SELECT data_file_id FROM ducklake_data_file WHERE end_snapshot IS NULL AND table_id = "
            + table
            + " ORDER BY 1");
  }

  /** The table's ids at the latest snapshot, by the independent reader; at most 100. */
  List<Long> ids(long table) {
    return ids(LakeReader.history(lake), table);
  }

  static List<Long> ids(History history, long table) {
    var view = new History.View(Collections.max(history.rows().keySet()).snapshotId(), table);
    return history.rows().get(view).lines().stream()
        .map(line -> Long.valueOf(line.split("\\|", -1)[2]))
        .sorted()
        .toList();
  }

  /** Returns its id. Its folder is {@code main/table_ID/}, whatever its name. */
  long createTable(String name) {
    long id = number("SELECT max(next_catalog_id) FROM ducklake_snapshot");
    String statements =
        """
        UPDATE ducklake_snapshot SET schema_version = schema_version + 1, next_catalog_id = %1$d + 1 WHERE snapshot_id = $S;
        INSERT INTO ducklake_table VALUES (%1$d, '%2$s', $S, NULL, 0, '%3$s', 'table_%1$d/', true);
        INSERT INTO ducklake_column VALUES
          (1, $S, NULL, %1$d, 1, 'id', 'int32', NULL, NULL, true, NULL, NULL, NULL),
          (2, $S, NULL, %1$d, 2, 's', 'varchar', NULL, NULL, true, NULL, NULL, NULL);
        INSERT INTO ducklake_schema_versions SELECT $S, schema_version, %1$d FROM ducklake_snapshot WHERE snapshot_id = $S;
        INSERT INTO ducklake_inlined_data_tables
          SELECT %1$d, 'ducklake_inlined_data_%1$d_0', schema_version FROM ducklake_snapshot WHERE snapshot_id = $S;
        CREATE TABLE ducklake_inlined_data_%1$d_0 (row_id BIGINT, begin_snapshot BIGINT, end_snapshot BIGINT, id INTEGER, s %4$s);
        CREATE TABLE ducklake_inlined_delete_%1$d (file_id BIGINT, row_id BIGINT, begin_snapshot BIGINT);
        INSERT INTO ducklake_table_stats VALUES (%1$d, 0, 0, 0);
        INSERT INTO ducklake_table_column_stats VALUES (%1$d, 1, false, NULL, '0', '999999', NULL), (%1$d, 2, false, NULL, 'v', 'v', NULL)
        """
            .formatted(
                id,
                UUID.randomUUID(),
                name.replace("'", "''"),
                lake.kind() == CatalogKind.POSTGRES ? "BYTEA" : "VARCHAR");
    begin("created_table", id, Set.of(), statements).commit();
    return id;
  }

  void dropTable(long table) {
    String end =
        "UPDATE ducklake_%s SET end_snapshot = $S WHERE end_snapshot IS NULL AND table_id = "
            + table;
    begin(
            "dropped_table",
            table,
            Set.of(),
            Stream.of("table", "column", "data_file", "delete_file")
                .map(end::formatted)
                .collect(joining(";\n")))
        .commit();
  }

  void renameTable(long table, String name) {
    begin(
            "created_table",
            table,
            Set.of(),
            """
            UPDATE ducklake_table SET end_snapshot = $S WHERE table_id = %1$d AND end_snapshot IS NULL;
            INSERT INTO ducklake_table SELECT table_id, table_uuid, $S, NULL, schema_id, '%2$s', path, path_is_relative
              FROM ducklake_table WHERE table_id = %1$d AND end_snapshot = $S
            """
                .formatted(table, name))
        .commit();
  }

  /** Appends {@code files} files of ten rows each. */
  void insertFiles(long table, int files) {
    IntStream.range(0, files).forEach(file -> assertThat(insertFile(table, 10).commit()).isTrue());
  }

  Pending insertFile(long table, int rows) {
    long first = nextRowId(table);
    Path file = newFile(table, "");
    copy(
        "SELECT i::INTEGER AS id, 'v' AS s FROM range(%d, %d) r(i)".formatted(first, first + rows),
        file,
        "id: 1, s: 2");
    return begin(
        "inserted_into_table",
        table,
        AGAINST_INSERT,
        """
        INSERT INTO ducklake_data_file VALUES ($F, %1$d, $S, NULL, NULL, '%2$s', true, 'parquet', %3$d, %4$d, NULL, %5$d, NULL, NULL, NULL, NULL);
        INSERT INTO ducklake_file_column_stats VALUES
          ($F, %1$d, 1, 1, %3$d, 0, '%5$d', '%6$d', NULL, NULL), ($F, %1$d, 2, 1, %3$d, 0, 'v', 'v', NULL, NULL);
        """
                .formatted(
                    table,
                    file.getFileName(),
                    rows,
                    file.toFile().length(),
                    first,
                    first + rows - 1)
            + countRows(table, rows));
  }

  Pending insertInlined(long table, int rows) {
    long first = nextRowId(table);
    String values =
        LongStream.range(first, first + rows)
            .mapToObj("(%1$d, $S, NULL, %1$d, 'v')"::formatted)
            .collect(joining(", "));
    return begin(
        "inlined_insert",
        table,
        AGAINST_INSERT,
        "INSERT INTO ducklake_inlined_data_%d_0 VALUES %s;\n%s"
            .formatted(table, values, countRows(table, rows)));
  }

  Pending deleteInlinedRow(long table, long rowId) {
    return begin(
        "inlined_delete",
        table,
        AGAINST_INLINED_DELETE,
        "UPDATE ducklake_inlined_data_%d_0 SET end_snapshot = $S WHERE row_id = %d"
            .formatted(table, rowId));
  }

  /** Deletes one row of a file, by a row in the catalog. */
  Pending deleteInlined(long table, long dataFile, long position) {
    return begin(
        "inlined_delete",
        table,
        AGAINST_INLINED_DELETE,
        "INSERT INTO ducklake_inlined_delete_%d VALUES (%d, %d, $S)"
            .formatted(table, dataFile, position));
  }

  /** Deletes the first rows of a file that has no delete file yet, by giving it one. */
  Pending deleteByFile(long table, long dataFile, int rows) {
    Path file = newFile(table, "-delete");
    copy(
        "SELECT 'file' AS file_path, i AS pos FROM range(%d) r(i)".formatted(rows),
        file,
        "file_path: 2147483646, pos: 2147483645");
    return begin(
        "deleted_from_table",
        table,
        AGAINST_FILE_DELETE,
        "INSERT INTO ducklake_delete_file VALUES ($F, %d, $S, NULL, %d, '%s', true, 'parquet', %d, %d, NULL, NULL, NULL)"
            .formatted(table, dataFile, file.getFileName(), rows, file.toFile().length()));
  }

  @Override
  public void close() {
    try (lake;
        scratch) {
      if (catalog != null) {
        catalog.close();
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** In the statements, $S is the new snapshot and $F a new file id. */
  private Pending begin(String change, long table, Set<String> conflicts, String statements) {
    long began = latestSnapshot();
    return () -> {
      for (int attempt = 1; ; attempt++) {
        List<String> head =
            List.of(
                texts(
                        "SELECT snapshot_id || ' ' || next_file_id FROM ducklake_snapshot ORDER BY"
                            + " snapshot_id DESC LIMIT 1")
                    .get(0)
                    .split(" ", -1));
        long latest = Long.parseLong(head.get(0));
        if (latest != began
            && changesSince(began)
                .anyMatch(
                    made -> conflicts.stream().anyMatch(kind -> made.equals(kind + ":" + table)))) {
          return false;
        }
        String script =
            """
            INSERT INTO ducklake_snapshot SELECT $S, snapshot_time, schema_version, next_catalog_id, $F + 1
              FROM ducklake_snapshot WHERE snapshot_id = %d;
            INSERT INTO ducklake_snapshot_changes VALUES ($S, '%s:%d', NULL, NULL, NULL);
            """
                    .formatted(latest, change, table)
                + statements;
        if (tryToCommit(
            script.replace("$S", String.valueOf(latest + 1)).replace("$F", head.get(1)), attempt)) {
          return true;
        }
      }
    };
  }

  private boolean tryToCommit(String script, int attempt) {
    try {
      return transaction(
          connection -> {
            for (String sql : script.split(";\n", -1)) {
              try (Statement statement = connection.createStatement()) {
                statement.execute(sql);
              }
            }
            return true;
          });
    } catch (IllegalStateException e) {
      if (attempt == 100) {
        throw e;
      }
      return false;
    }
  }

  private Stream<String> changesSince(long snapshot) {
    return texts(
            "SELECT changes_made FROM ducklake_snapshot_changes WHERE snapshot_id > " + snapshot)
        .stream()
        .flatMap(changes -> Stream.of(changes.split(",", -1)));
  }

  private List<String> texts(String sql) {
    return transaction(
        connection -> {
          try (Statement statement = connection.createStatement();
              ResultSet result = statement.executeQuery(sql)) {
            List<String> texts = new ArrayList<>();
            while (result.next()) {
              texts.add(result.getString(1));
            }
            return texts;
          }
        });
  }

  private interface Work<T> {
    T run(Connection connection) throws SQLException;
  }

  /** Stays connected between transactions, except to a DuckDB file, which that would lock. */
  private synchronized <T> T transaction(Work<T> work) {
    try {
      if (catalog == null || catalog.isClosed()) {
        catalog = lake.connect();
        catalog.setAutoCommit(false);
      }
      boolean keep = false;
      try {
        T result = work.run(catalog);
        catalog.commit();
        keep = lake.kind() != CatalogKind.DUCKDB;
        return result;
      } finally {
        if (!keep) {
          catalog.close();
        }
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private long nextRowId(long table) {
    return number("SELECT next_row_id FROM ducklake_table_stats WHERE table_id = " + table);
  }

  private static String countRows(long table, int rows) {
    return "UPDATE ducklake_table_stats SET record_count = record_count + %1$d, next_row_id = next_row_id + %1$d WHERE table_id = %2$d"
        .formatted(rows, table);
  }

  private Path newFile(long table, String suffix) {
    return lake.dataPath()
        .resolve("main/table_%d/ducklake-%s%s.parquet".formatted(table, UUID.randomUUID(), suffix));
  }

  private void copy(String query, Path file, String fieldIds) {
    try (Statement statement = scratch.createStatement()) {
      Files.createDirectories(file.getParent());
      statement.execute(
          "COPY (%s) TO '%s' (FORMAT parquet, FIELD_IDS {%s})".formatted(query, file, fieldIds));
    } catch (SQLException | IOException e) {
      throw new IllegalStateException(e);
    }
  }
}

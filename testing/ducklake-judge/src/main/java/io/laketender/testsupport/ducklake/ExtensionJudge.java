package io.laketender.testsupport.ducklake;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Reads and writes a lake with the real DuckLake extension. The catalog, which has absolute paths,
 * is attached only during a call.
 */
public final class ExtensionJudge implements AutoCloseable {
  private static final String DETACH = "USE memory; DETACH lake";

  private final TestLake lake;
  private final ExtensionClient duckDb = new ExtensionClient();

  public ExtensionJudge(TestLake lake) {
    this.lake = lake;
  }

  /** Runs statements with the lake, which is created if need be, as the default database. */
  public void execute(String sql) {
    duckDb.attach(lake);
    duckDb.execute(sql);
    duckDb.execute(DETACH);
  }

  public History history() {
    Catalog catalog = new Catalog(lake);
    Map<History.View, RowSet> rows = new HashMap<>();
    Map<History.View, RowSet> changes = new HashMap<>();
    duckDb.attach(lake, "READ_ONLY");
    for (Row table : catalog.rows("table")) {
      for (long snapshot : catalog.snapshotsOf(table.number("table_id"))) {
        if (table.isVisibleAt(snapshot)) {
          var view = new History.View(snapshot, table.number("table_id"));
          rows.put(
              view,
              digest(
                  "SELECT rowid, snapshot_id, * FROM %s AT (VERSION => %d)"
                      .formatted(name(catalog, table), snapshot)));
          changes.put(
              view,
              digest(
                  "FROM ducklake_table_changes('lake', %s, %s, %d, %3$d)"
                      .formatted(
                          Database.literal(schemaName(catalog, table)),
                          Database.literal(table.text("table_name")),
                          snapshot)));
        }
      }
    }
    duckDb.execute(DETACH);
    return new History(rows, changes);
  }

  /**
   * The queries whose answer, which the extension takes from statistics or finds by them, is not
   * that of a plain copy of the table.
   */
  public List<String> wrongShortcuts() {
    List<String> wrong = new ArrayList<>();
    forEachTable(
        table -> {
          List<String> queries = new ArrayList<>(List.of("SELECT count(*) FROM #"));
          duckDb.query("DESCRIBE " + table).forEach(column -> queries.addAll(shortcuts(column)));
          queries.stream()
              .filter(query -> !agree(query, table))
              .forEach(query -> wrong.add(on(query, table)));
        });
    return wrong;
  }

  /**
   * Deletes, updates and inserts rows in every table, and returns the tables that then differ from
   * a plain copy with the same changes, or repeat a row id.
   */
  public List<String> wrongWrites() {
    List<String> wrong = new ArrayList<>();
    forEachTable(
        table -> {
          duckDb.execute(
              """
              CREATE OR REPLACE TEMP TABLE numbered AS SELECT rowid AS old_id, * FROM %1$s;
              CREATE OR REPLACE TEMP TABLE added AS FROM copy LIMIT 2;
              DELETE FROM %1$s WHERE rowid %% 3 = 0;
              UPDATE %1$s SET %2$s = %2$s WHERE rowid %% 3 = 1;
              INSERT INTO %1$s FROM added;
              CREATE OR REPLACE TEMP TABLE copy AS
                SELECT * EXCLUDE (old_id) FROM numbered WHERE old_id %% 3 <> 0 UNION ALL FROM added
              """
                  .formatted(table, Database.identifier(columns("FROM " + table).get(0))));
          if (!agree("FROM #", table)
              || !agree("SELECT count(*) FROM #", table)
              || !agree("SELECT count(DISTINCT rowid) FROM #", table)) {
            wrong.add(table);
          }
        });
    return wrong;
  }

  @Override
  public void close() {
    duckDb.close();
  }

  /** Hands over each current table's name, with its rows in the temporary table {@code copy}. */
  private void forEachTable(Consumer<String> check) {
    Catalog catalog = new Catalog(lake);
    duckDb.attach(lake);
    for (Row table : catalog.rows("table")) {
      if (table.optionalNumber("end_snapshot") == null) {
        duckDb.execute("CREATE OR REPLACE TEMP TABLE copy AS FROM " + name(catalog, table));
        check.accept(name(catalog, table));
      }
    }
    duckDb.execute(DETACH);
  }

  private List<String> shortcuts(Row described) {
    // The extension compares a FLOAT's bounds with a DOUBLE, and so skips its own files too.
    if (described.text("column_type").matches("(STRUCT|MAP|VARIANT|GEOMETRY|FLOAT).*|.*]")) {
      return List.of();
    }
    String column = Database.identifier(described.text("column_name"));
    List<String> queries = new ArrayList<>();
    queries.add("SELECT min(%1$s), max(%1$s) FROM #".formatted(column));
    queries.add("SELECT count(*) FROM # WHERE %s IS NULL".formatted(column));
    String extremes = "SELECT min(%1$s)::VARCHAR AS low, max(%1$s)::VARCHAR AS high FROM copy";
    for (Object bound : duckDb.query(extremes.formatted(column)).get(0).values().values()) {
      queries.add(
          "SELECT count(*) FROM # WHERE %s = %s".formatted(column, Database.literal(bound)));
    }
    return queries;
  }

  private boolean agree(String query, String table) {
    RowSet actual = digest(on(query, table));
    return actual.md5().equals(digest(on(query, "copy")).md5());
  }

  private static String on(String query, String table) {
    return query.replace("FROM #", "FROM " + table);
  }

  private List<String> columns(String query) {
    return duckDb.query("DESCRIBE " + query).stream().map(row -> row.text("column_name")).toList();
  }

  private RowSet digest(String query) {
    List<String> columns = columns(query);
    String line = TableContents.line(columns.stream().map(Database::identifier));
    String sql =
        "SELECT %s FROM (SELECT %s AS line, true AS present FROM (%s))"
            .formatted(LakeReader.DIGEST, line, query);
    return LakeReader.rowSet(columns, duckDb.query(sql).get(0));
  }

  private static String name(Catalog catalog, Row table) {
    return Stream.of("lake", schemaName(catalog, table), table.text("table_name"))
        .map(Database::identifier)
        .collect(joining("."));
  }

  private static String schemaName(Catalog catalog, Row table) {
    return catalog
        .rows("schema", "schema_id", table.number("schema_id"))
        .get(0)
        .text("schema_name");
  }
}

package io.laketender.testsupport.ducklake;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads a lake with the real DuckLake extension: the file that the system property {@code
 * ducklake.extension} names, else one already installed for this DuckDB. Nothing is downloaded.
 */
public final class ExtensionJudge {
  private static final String PROPERTY = "ducklake.extension";

  private ExtensionJudge() {}

  /** A file that is named but cannot be loaded fails the tests, rather than skipping them. */
  public static boolean isAvailable() {
    try (Database duckDb = Database.scratch()) {
      return System.getProperty(PROPERTY) != null
          || !duckDb
              .query(
                  "SELECT 1 FROM duckdb_extensions() WHERE extension_name = 'ducklake' AND"
                      + " installed")
              .isEmpty();
    }
  }

  /** The history of a lake on a DuckDB file, loaded with absolute paths. */
  public static History history(TestLake lake) {
    Catalog catalog = new Catalog(lake);
    Map<History.View, RowSet> rows = new HashMap<>();
    Map<History.View, RowSet> changes = new HashMap<>();
    try (Database duckDb = Database.open("jdbc:duckdb:;allow_unsigned_extensions=true")) {
      duckDb.execute(
          "SET TimeZone = 'UTC'; LOAD "
              + Database.literal(System.getProperty(PROPERTY, "ducklake")));
      duckDb.execute("ATTACH %s AS lake (READ_ONLY)".formatted(Database.literal(lake.target())));
      for (Row table : catalog.rows("table")) {
        String schema =
            catalog
                .rows("schema", "schema_id", table.number("schema_id"))
                .get(0)
                .text("schema_name");
        String name = table.text("table_name");
        for (long snapshot : catalog.snapshotsOf(table.number("table_id"))) {
          if (table.isVisibleAt(snapshot)) {
            var view = new History.View(snapshot, table.number("table_id"));
            rows.put(
                view,
                digest(
                    duckDb,
                    "SELECT rowid, snapshot_id, * FROM lake.%s.%s AT (VERSION => %d)"
                        .formatted(
                            Database.identifier(schema), Database.identifier(name), snapshot)));
            changes.put(
                view,
                digest(
                    duckDb,
                    "FROM ducklake_table_changes('lake', %s, %s, %d, %3$d)"
                        .formatted(Database.literal(schema), Database.literal(name), snapshot)));
          }
        }
      }
    }
    return new History(rows, changes);
  }

  private static RowSet digest(Database duckDb, String query) {
    List<String> columns =
        duckDb.query("DESCRIBE " + query).stream().map(row -> row.text("column_name")).toList();
    String line = TableContents.line(columns.stream().map(Database::identifier));
    String sql =
        "SELECT %s FROM (SELECT %s AS line, true AS present FROM (%s))"
            .formatted(LakeReader.DIGEST, line, query);
    return LakeReader.rowSet(columns, duckDb.query(sql).get(0));
  }
}

package io.laketender.table.ducklake.internal.recovery;

import io.laketender.table.ducklake.internal.jdbc.Dialect;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/** Writes a catalog's tables, as one transaction sees them, to a new DuckDB file. */
final class CatalogCopy {
  /** The first of them is what keeps two writers from committing the same snapshot. */
  private static final Map<String, String> PRIMARY_KEYS =
      Map.of(
          "ducklake_snapshot", "snapshot_id",
          "ducklake_snapshot_changes", "snapshot_id",
          "ducklake_schema", "schema_id",
          "ducklake_data_file", "data_file_id",
          "ducklake_delete_file", "delete_file_id");

  private CatalogCopy() {}

  static void write(Sql catalog, Path file) {
    // Unique, since an embedder's database may take several copies at once.
    String alias = "laketender_copy_" + Long.toHexString(ThreadLocalRandom.current().nextLong());
    // The oldest DuckDB that can open any catalog that is supported.
    String attach =
        "ATTACH '%s' AS %s (READ_WRITE, STORAGE_VERSION 'v1.5.0')"
            .formatted(file.toString().replace("'", "''"), alias);
    if (catalog.dialect() != Dialect.DUCKDB) {
      CatalogConversion.write(catalog, tables(catalog), attach, alias);
      return;
    }
    List<String> tables = tables(catalog);
    catalog.execute(attach);
    for (String name : tables) {
      String table = alias + ".main." + Sql.quote(name);
      catalog.execute("CREATE TABLE %s AS FROM %s LIMIT 0".formatted(table, catalog.table(name)));
      if (PRIMARY_KEYS.containsKey(name)) {
        catalog.execute(
            "ALTER TABLE %s ADD PRIMARY KEY (%s)".formatted(table, PRIMARY_KEYS.get(name)));
      }
      catalog.execute("INSERT INTO %s FROM %s".formatted(table, catalog.table(name)));
    }
    // Only the copy was written to. The caller is left a transaction to end.
    Stream.of("COMMIT", "CHECKPOINT " + alias, "DETACH " + alias, "BEGIN")
        .forEach(catalog::execute);
  }

  private static List<String> tables(Sql catalog) {
    List<String> names =
        switch (catalog.dialect()) {
          case DUCKDB ->
              catalog
                  .texts(
                      "SELECT DISTINCT table_name AS value FROM duckdb_tables() WHERE database_name"
                          + " = current_database()")
                  .stream()
                  .filter(catalog::exists)
                  .toList();
          case SQLITE ->
              catalog.texts("SELECT name AS value FROM sqlite_master WHERE type = 'table'");
          case POSTGRES ->
              catalog.texts(
                  """
                  SELECT relname AS value FROM pg_class WHERE relkind IN ('r', 'p') AND NOT relispartition
                    AND relnamespace = (SELECT relnamespace FROM pg_class WHERE oid = to_regclass(?))
                  """,
                  catalog.table("ducklake_metadata"));
        };
    return names.stream().filter(name -> name.startsWith("ducklake_")).sorted().toList();
  }
}

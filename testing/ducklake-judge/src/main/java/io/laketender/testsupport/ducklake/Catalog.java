package io.laketender.testsupport.ducklake;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A copy in memory of the catalog tables that reading needs. */
final class Catalog {
  static final List<String> BOOKKEEPING = List.of("row_id", "begin_snapshot", "end_snapshot");

  private static final List<String> TABLES =
      List.of(
          "metadata",
          "snapshot",
          "schema",
          "table",
          "column",
          "data_file",
          "delete_file",
          "name_mapping",
          "inlined_data_tables",
          "schema_versions",
          "file_column_stats",
          "table_column_stats");

  private final Path root;
  private final Map<String, List<Row>> tables = new HashMap<>();

  Catalog(TestLake lake) {
    root = lake.root();
    try (Database database = new Database(lake.connect())) {
      for (String table : TABLES) {
        tables.put(table, database.query("SELECT * FROM ducklake_" + table));
      }
      String names =
          lake.kind() == CatalogKind.SQLITE
              ? "SELECT name AS table_name FROM sqlite_master"
              : "SELECT table_name FROM information_schema.tables";
      for (Row row : database.query(names)) {
        String name = row.text("table_name");
        if (name.matches("ducklake_inlined_(data_\\d+_|delete_)\\d+")) {
          tables.put(
              name.substring("ducklake_".length()),
              database.query(selectInlined(lake.kind(), database, name)).stream()
                  .map(inlined -> name.contains("_delete_") ? inlined : withPlainNames(inlined))
                  .toList());
        }
      }
    }
  }

  /** The rows of a table, named without its prefix; none if it does not exist. */
  List<Row> rows(String table) {
    return tables.getOrDefault(table, List.of());
  }

  List<Row> rows(String table, String column, long value) {
    return rows(table).stream().filter(row -> row.has(column, value)).toList();
  }

  List<Long> tableIds() {
    return rows("table").stream().map(row -> row.number("table_id")).distinct().toList();
  }

  /** The retained snapshots in which the table exists, oldest first. */
  List<Long> snapshotsOf(long tableId) {
    List<Row> versions = rows("table", "table_id", tableId);
    return rows("snapshot").stream()
        .map(row -> row.number("snapshot_id"))
        .filter(snapshot -> versions.stream().anyMatch(row -> row.isVisibleAt(snapshot)))
        .sorted()
        .toList();
  }

  List<Field> fields(long tableId, long snapshot) {
    return fieldsUnder(
        null,
        rows("column", "table_id", tableId).stream()
            .filter(row -> row.isVisibleAt(snapshot))
            .toList());
  }

  List<Field> fieldsOfVersion(long tableId, long schemaVersion) {
    long snapshot =
        rows("schema_versions", "table_id", tableId).stream()
            .filter(row -> row.number("schema_version") <= schemaVersion)
            .mapToLong(row -> row.number("begin_snapshot"))
            .max()
            .orElseThrow();
    return fields(tableId, snapshot);
  }

  /** Where the file of a data file or delete file row is. */
  Path pathOf(Row file) {
    Row table = rows("table", "table_id", file.number("table_id")).get(0);
    Row schema = rows("schema", "schema_id", table.number("schema_id")).get(0);
    String path =
        rows("metadata").stream()
            .filter(row -> row.text("key").equals("data_path"))
            .findFirst()
            .orElseThrow()
            .text("value");
    for (Row level : List.of(schema, table, file)) {
      String part = level.optionalText("path");
      if (part != null) {
        path = level.flag("path_is_relative") ? path + part : part;
      }
    }
    return root.resolve(path);
  }

  private static List<Field> fieldsUnder(@Nullable Long parent, List<Row> columns) {
    return columns.stream()
        .filter(row -> Objects.equals(row.optionalNumber("parent_column"), parent))
        .sorted(Comparator.comparingLong(row -> row.number("column_order")))
        .map(
            row ->
                new Field(
                    row.number("column_id"),
                    row.text("column_name"),
                    row.text("column_type"),
                    row.optionalText("initial_default"),
                    fieldsUnder(row.number("column_id"), columns)))
        .toList();
  }

  /** By position, since the names of the first three columns depend on the catalog's version. */
  private static Row withPlainNames(Row inlined) {
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    for (Object value : inlined.values().values()) {
      int index = values.size();
      values.put(index < BOOKKEEPING.size() ? BOOKKEEPING.get(index) : "#" + index, value);
    }
    return new Row(values);
  }

  /** DuckDB's own text for a value is exact; its driver's Java objects are not. */
  private static String selectInlined(CatalogKind kind, Database database, String table) {
    if (kind != CatalogKind.DUCKDB || table.contains("_delete_")) {
      return "SELECT * FROM " + table;
    }
    String values =
        database.query("DESCRIBE " + table).stream()
            .skip(3)
            .map(row -> Database.identifier(row.text("column_name")) + "::VARCHAR")
            .collect(joining(", "));
    return "SELECT #1, #2, #3, %s FROM %s".formatted(values, table);
  }
}

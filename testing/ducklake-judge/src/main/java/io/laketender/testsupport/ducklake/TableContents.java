package io.laketender.testsupport.ducklake;

import static java.util.stream.Collectors.joining;

import java.nio.file.Files;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Loads all that one table stores into the temporary tables that the reader's SQL queries. */
final class TableContents {
  private final Database duckDb;
  private final Catalog catalog;
  private final long tableId;
  private final Map<Long, DataFileScan> scans = new HashMap<>();

  TableContents(Database duckDb, Catalog catalog, long tableId) {
    this.duckDb = duckDb;
    this.catalog = catalog;
    this.tableId = tableId;
    duckDb.execute(LakeReader.script("tables.sql"));
    copy(
        own("data_file"),
        "data_files",
        "data_file_id",
        "begin_snapshot",
        "end_snapshot",
        "partial_max");
    copy(
        own("delete_file"),
        "delete_files",
        "delete_file_id",
        "data_file_id",
        "begin_snapshot",
        "end_snapshot");
    copy(
        catalog.rows("inlined_delete_" + tableId),
        "inlined_deletes",
        "file_id",
        "row_id",
        "begin_snapshot");
    for (Row file : own("delete_file")) {
      duckDb.execute(
          "INSERT INTO delete_positions SELECT %d, * FROM (%s)"
              .formatted(
                  file.number("delete_file_id"), DeleteFileScan.positions(duckDb, catalog, file)));
    }
    for (Row file : own("data_file")) {
      if (Files.exists(catalog.pathOf(file))) {
        scans.put(file.number("data_file_id"), new DataFileScan(duckDb, catalog, file));
      }
    }
  }

  /** Reads the rows that began by {@code lastSnapshot} as {@code fields}, one line of text each. */
  void render(List<Field> fields, long lastSnapshot) {
    duckDb.execute("TRUNCATE file_rows; TRUNCATE inlined_rows");
    String files =
        own("data_file").stream()
            .filter(file -> file.number("begin_snapshot") <= lastSnapshot)
            .map(file -> fileRows(file, fields))
            .collect(joining(" UNION ALL "));
    if (!files.isEmpty()) {
      duckDb.execute("INSERT INTO file_rows " + files);
    }
    for (Row table : own("inlined_data_tables")) {
      List<Row> rows =
          catalog.rows(table.text("table_name").substring("ducklake_".length())).stream()
              .filter(row -> row.number("begin_snapshot") <= lastSnapshot)
              .toList();
      if (!rows.isEmpty()) {
        insertInlined(
            rows, catalog.fieldsOfVersion(tableId, table.number("schema_version")), fields);
      }
    }
  }

  private String fileRows(Row file, List<Field> fields) {
    long id = file.number("data_file_id");
    DataFileScan scan = scans.get(id);
    if (scan == null) {
      return "SELECT %d, 0, 0, %d, false, NULL".formatted(id, file.number("begin_snapshot"));
    }
    return "SELECT %d, file_row_number, %s, %s, %s, %s FROM %s"
        .formatted(
            id,
            scan.rowId(),
            scan.snapshotId(),
            scan.embedsSnapshotIds(),
            line(fields.stream().map(scan::value)),
            scan.from());
  }

  private void insertInlined(List<Row> rows, List<Field> written, List<Field> fields) {
    Stored stored = new Stored(null, "stored", false, written.stream().map(Stored::of).toList());
    String names =
        written.stream().map(field -> Database.identifier(field.name())).collect(joining(", "));
    String values = rows.stream().map(row -> inlinedRow(row, written)).collect(joining(", "));
    duckDb.execute(
        "INSERT INTO inlined_rows SELECT #1, #2, #3, %s FROM (VALUES %s) AS stored(\"#row\", \"#begin\", \"#end\", %s)"
            .formatted(
                line(fields.stream().map(field -> stored.read(field, "stored"))), values, names));
  }

  private static String inlinedRow(Row row, List<Field> fields) {
    Iterator<@Nullable Object> values = row.values().values().iterator();
    StringJoiner sql = new StringJoiner(", ", "(", ")");
    for (int bookkeeping = 0; bookkeeping < 3; bookkeeping++) {
      sql.add(Database.literal(values.next()));
    }
    for (Field field : fields) {
      Object value = values.next();
      if (value instanceof byte[] bytes) {
        String blob = "unhex('%s')".formatted(HexFormat.of().formatHex(bytes));
        sql.add(field.cast(field.type().equals("blob") ? blob : "decode(" + blob + ")"));
      } else {
        sql.add(field.cast(Database.literal(value == null ? null : value.toString())));
      }
    }
    return sql.toString();
  }

  static String line(Stream<String> values) {
    return values
        .map("coalesce((%s)::VARCHAR, '\\N')"::formatted)
        .collect(joining(", ", "concat_ws(chr(31), ", ")"));
  }

  private List<Row> own(String table) {
    return catalog.rows(table, "table_id", tableId);
  }

  private void copy(List<Row> rows, String table, String... columns) {
    if (!rows.isEmpty()) {
      duckDb.execute(
          "INSERT INTO "
              + table
              + " VALUES "
              + rows.stream()
                  .map(
                      row ->
                          Stream.of(columns)
                              .map(column -> Database.literal(row.optionalNumber(column)))
                              .collect(joining(", ", "(", ")")))
                  .collect(joining(", ")));
    }
  }
}

package io.laketender.table.ducklake.internal.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.laketender.core.UnsupportedTableException;
import io.laketender.format.parquet.internal.model.Column;
import io.laketender.format.parquet.internal.model.InlinedRow;
import io.laketender.table.ducklake.internal.jdbc.Dialect;
import io.laketender.table.ducklake.internal.jdbc.Row;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A catalog table that holds rows of one schema version of a lake table. */
public record InlinedTable(long tableId, String name, long schemaVersion) {
  private static final int BOOKKEEPING_COLUMNS = 3;

  /** PostgreSQL's own spelling of an interval depends on a setting, and DuckDB reads only some. */
  private static final String POSTGRES_INTERVAL =
      """
      CAST(extract(year FROM %1$s) * 12 + extract(month FROM %1$s) AS BIGINT) || ' months ' ||
      CAST(extract(day FROM %1$s) AS BIGINT) || ' days ' ||
      (CAST(extract(hour FROM %1$s) * 60 + extract(minute FROM %1$s) AS BIGINT) * 60000000
        + CAST(extract(microseconds FROM %1$s) AS BIGINT)) || ' microseconds'\
      """;

  /** Refuses any other name, since a flush or an expiry would empty or drop that table. */
  public InlinedTable {
    if (!name.matches("ducklake_inlined_data_" + tableId + "(_[0-9]+)?")) {
      throw new UnsupportedTableException(
          "the catalog lists '%s' as inlined rows of table %d, but DuckLake gives no such name; correct ducklake_inlined_data_tables"
              .formatted(name, tableId));
    }
  }

  /** The rows added up to some snapshot, and how many of them have ended since. */
  public record Tally(long rows, long ended) {}

  /** Oldest first. */
  public static List<InlinedTable> of(Sql sql, long tableId) {
    return sql.query(
        "SELECT table_name, schema_version FROM {inlined_data_tables} WHERE table_id = ? ORDER BY"
            + " schema_version",
        row -> new InlinedTable(tableId, row.text("table_name"), row.number("schema_version")),
        tableId);
  }

  /** The rows of a lake table's latest snapshot that are inlined. */
  public static long liveRows(Sql sql, long tableId) {
    return of(sql, tableId).stream()
        .map(table -> table.tally(sql, Long.MAX_VALUE))
        .mapToLong(tally -> tally.rows() - tally.ended())
        .sum();
  }

  public Tally tally(Sql sql, long snapshot) {
    return sql.query(
            "SELECT count(*) AS stored, count(end_snapshot) AS ended FROM %s WHERE begin_snapshot <= ?"
                .formatted(sql.table(name)),
            row -> new Tally(row.number("stored"), row.number("ended")),
            snapshot)
        .get(0);
  }

  /** Whether this table has just these columns, so that reading them leaves nothing behind. */
  public boolean holdsExactly(Sql sql, List<Column> columns) {
    List<String> stored = sql.columnsOf(name);
    return stored.size() == BOOKKEEPING_COLUMNS + columns.size()
        && IntStream.range(0, columns.size())
            .allMatch(
                index ->
                    isStoredAs(
                        sql, columns.get(index).name(), stored.get(BOOKKEEPING_COLUMNS + index)));
  }

  /** Every version of every row, with each value as text that DuckDB casts back exactly. */
  public List<InlinedRow> rows(Sql sql, List<Column> columns) {
    String values =
        IntStream.range(0, columns.size())
            .mapToObj(index -> selection(sql.dialect(), columns.get(index)) + " AS value_" + index)
            .collect(joining(", "));
    String query =
        "SELECT row_id, begin_snapshot, end_snapshot, %s FROM %s ORDER BY 1, 2"
            .formatted(values, sql.table(name));
    return sql.inUtc(() -> sql.query(query, row -> read(sql.dialect(), row, columns)));
  }

  public void deleteUpTo(Sql sql, long snapshot) {
    sql.execute("DELETE FROM " + sql.table(name) + " WHERE begin_snapshot <= ?", snapshot);
  }

  public void drop(Sql sql) {
    sql.execute(
        "DELETE FROM {inlined_data_tables} WHERE table_id = ? AND table_name = ?", tableId, name);
    sql.execute("DROP TABLE IF EXISTS " + sql.table(name));
  }

  /** PostgreSQL cuts long names short, in queries too. */
  private static boolean isStoredAs(Sql sql, String column, String stored) {
    return column.equalsIgnoreCase(stored)
        || (sql.dialect() == Dialect.POSTGRES
            && column.getBytes(UTF_8).length > 63
            && column.startsWith(stored));
  }

  private static String selection(Dialect dialect, Column column) {
    String quoted = Sql.quote(column.name());
    if (isBytes(dialect, column)) {
      return quoted;
    }
    return dialect == Dialect.POSTGRES && column.type().equals("interval")
        ? POSTGRES_INTERVAL.formatted(quoted)
        : "CAST(" + quoted + " AS VARCHAR)";
  }

  /** DuckDB casts even a blob to text without loss. Elsewhere, text may be kept as bytes too. */
  private static boolean isBytes(Dialect dialect, Column column) {
    return dialect != Dialect.DUCKDB && Set.of("blob", "varchar", "json").contains(column.type());
  }

  private static InlinedRow read(Dialect dialect, Row row, List<Column> columns)
      throws SQLException {
    List<@Nullable Object> values = new ArrayList<>();
    for (Column column : columns) {
      String label = "value_" + values.size();
      values.add(
          isBytes(dialect, column) ? asText(column, row.bytes(label)) : row.optionalText(label));
    }
    Lifetime lifetime = Lifetime.of(row);
    return new InlinedRow(row.number("row_id"), lifetime.begin(), lifetime.end(), values);
  }

  private static @Nullable String asText(Column column, byte @Nullable [] bytes) {
    if (bytes == null) {
      return null;
    }
    return column.type().equals("blob")
        ? HexFormat.of().withPrefix("\\x").formatHex(bytes)
        : new String(bytes, UTF_8);
  }
}

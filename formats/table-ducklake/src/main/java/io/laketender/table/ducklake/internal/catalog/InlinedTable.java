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
            "SELECT count(*) AS stored, count(%2$send_snapshot) AS ended FROM %1$s WHERE %2$sbegin_snapshot <= ?"
                .formatted(sql.table(name), prefix(sql)),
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
        """
        SELECT %3$srow_id AS row_id, %3$sbegin_snapshot AS begin_snapshot, %3$send_snapshot AS end_snapshot, %1$s
        FROM %2$s AS inlined ORDER BY 1, 2
        """
            .formatted(values, sql.table(name), prefix(sql));
    return sql.query(query, row -> read(sql.dialect(), row, columns));
  }

  public void deleteUpTo(Sql sql, long snapshot) {
    sql.execute(
        "DELETE FROM " + sql.table(name) + " WHERE " + prefix(sql) + "begin_snapshot <= ?",
        snapshot);
  }

  /** Whether it has row versions that have ended and that no snapshot sees. */
  public boolean hasDeadRows(Sql sql) {
    return !sql.numbers("SELECT 1 AS value " + deadRows(sql) + " LIMIT 1").isEmpty();
  }

  public void deleteDeadRows(Sql sql) {
    sql.execute("DELETE " + deadRows(sql));
  }

  void unlist(Sql sql) {
    sql.execute(
        "DELETE FROM {inlined_data_tables} WHERE table_id = ? AND table_name = ?", tableId, name);
  }

  private String deadRows(Sql sql) {
    return """
    FROM %1$s AS inlined WHERE %2$send_snapshot IS NOT NULL AND NOT EXISTS (SELECT 1 FROM {snapshot} s
      WHERE s.snapshot_id >= inlined.%2$sbegin_snapshot AND s.snapshot_id < inlined.%2$send_snapshot)\
    """
        .formatted(sql.table(name), prefix(sql));
  }

  /**
   * What the names of the first three columns begin with. From catalog version 1.1 on they have a
   * prefix, and a user's column may have their plain name.
   */
  private String prefix(Sql sql) {
    return sql.columnsOf(name).get(0).equals("row_id") ? "" : "_ducklake_";
  }

  /** PostgreSQL cuts long names short, in queries too. */
  private static boolean isStoredAs(Sql sql, String column, String stored) {
    return column.equalsIgnoreCase(stored)
        || (sql.dialect() == Dialect.POSTGRES
            && column.getBytes(UTF_8).length > 63
            && column.startsWith(stored));
  }

  private static String selection(Dialect dialect, Column column) {
    // Qualified, since DuckDB and SQLite would otherwise take a label of the query by that name.
    String quoted = "inlined." + Sql.quote(column.name());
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

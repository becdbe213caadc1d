package io.laketender.table.ducklake.internal.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import io.laketender.core.UnsupportedTableException;
import io.laketender.format.parquet.internal.model.Column;
import io.laketender.format.parquet.internal.model.InlinedRow;
import io.laketender.table.ducklake.internal.jdbc.Dialect;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** A catalog table that holds rows of one schema version of a lake table. */
public record InlinedTable(long tableId, String name, long schemaVersion) {
  private static final int BOOKKEEPING_COLUMNS = 3;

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
    return sql.queryTable(
        "SELECT table_id, table_name, schema_version FROM {inlined_data_tables} WHERE table_id = ?"
            + " ORDER BY schema_version",
        row ->
            new InlinedTable(
                row.number("table_id"), row.text("table_name"), row.number("schema_version")),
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

  /**
   * Hands over every version of every row as a snapshot knew it, in any order.
   *
   * @param limit the most versions to read
   */
  public void forEachRow(
      Sql sql, List<Column> columns, long snapshot, long limit, Consumer<InlinedRow> consumer) {
    InlinedValues values = new InlinedValues(sql.dialect(), columns);
    sql.forEach(
        versions(sql, values.selection("inlined"), snapshot, limit),
        row -> {
          Lifetime lifetime = Lifetime.of(row);
          return new InlinedRow(
              row.number("row_id"), lifetime.begin(), lifetime.end(), values.read(row));
        },
        consumer);
  }

  /** The same rows as a Parquet file, if the catalog {@linkplain Sql#export can write one}. */
  public boolean exportRows(Sql sql, List<Column> columns, long snapshot, long limit, Path file) {
    String values = new InlinedValues(sql.dialect(), columns).selectionForParquet("inlined");
    return sql.export(versions(sql, values, snapshot, limit), file);
  }

  /** By row id, the end of each row that was live at a snapshot and has ended since. */
  public Map<Long, Long> endedAfter(Sql sql, long snapshot) {
    return sql
        .query(
            "SELECT %2$srow_id AS id, %2$send_snapshot AS ended FROM %1$s AS inlined WHERE inlined.%2$sbegin_snapshot <= ? AND inlined.%2$send_snapshot > ?"
                .formatted(sql.table(name), prefix(sql)),
            row -> Map.entry(row.number("id"), row.number("ended")),
            snapshot,
            snapshot)
        .stream()
        .collect(toMap(Map.Entry::getKey, Map.Entry::getValue, Math::min));
  }

  /** How many row versions have each lifetime. */
  public Map<Lifetime, Long> countByLifetime(Sql sql) {
    return sql
        .query(
            "SELECT %2$sbegin_snapshot AS begin_snapshot, %2$send_snapshot AS end_snapshot, count(*) AS stored FROM %1$s GROUP BY 1, 2"
                .formatted(sql.table(name), prefix(sql)),
            row -> Map.entry(Lifetime.of(row), row.number("stored")))
        .stream()
        .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  /** Ends the current rows that were added after a snapshot. */
  public void endAddedAfter(Sql sql, long snapshot, long end) {
    sql.execute(
        "UPDATE %1$s SET %2$send_snapshot = ? WHERE %2$send_snapshot IS NULL AND %2$sbegin_snapshot > ?"
            .formatted(sql.table(name), prefix(sql)),
        end,
        snapshot);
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

  private String versions(Sql sql, String values, long snapshot, long limit) {
    return """
    SELECT %3$srow_id AS row_id, %3$sbegin_snapshot AS begin_snapshot,
      CASE WHEN inlined.%3$send_snapshot <= %4$s THEN inlined.%3$send_snapshot END AS end_snapshot, %1$s
    FROM %2$s AS inlined WHERE inlined.%3$sbegin_snapshot <= %4$s%5$s
    """
        .formatted(
            values,
            sql.table(name),
            prefix(sql),
            snapshot,
            limit == Long.MAX_VALUE ? "" : " LIMIT " + limit);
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
    return sql.once(
        "prefix in " + name, () -> sql.columnsOf(name).get(0).equals("row_id") ? "" : "_ducklake_");
  }

  /** PostgreSQL cuts long names short, in queries too. */
  private static boolean isStoredAs(Sql sql, String column, String stored) {
    return column.equalsIgnoreCase(stored)
        || (sql.dialect() == Dialect.POSTGRES
            && column.getBytes(UTF_8).length > 63
            && column.startsWith(stored));
  }
}

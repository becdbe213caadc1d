package io.laketender.table.ducklake.internal.commit;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import io.laketender.format.parquet.internal.model.ColumnStatistics;
import io.laketender.table.ducklake.internal.catalog.InlinedTable;
import io.laketender.table.ducklake.internal.catalog.LiveFile;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * A table's own statistics. Its column bounds are never narrowed: DuckDB applies them to every
 * snapshot, so narrower ones would make filters drop rows from the old ones.
 */
record TableStatistics(Sql sql, long tableId) {
  private record Range(long columnId, String type, String min, String max) {
    Range including(ColumnStatistics file) {
      return new Range(
          columnId,
          type,
          file.min() != null && Bounds.isBelow(type, file.min(), min) ? file.min() : min,
          file.max() != null && Bounds.isBelow(type, max, file.max()) ? file.max() : max);
    }
  }

  /**
   * Widens the statistics to cover new files. DuckDB leaves some too narrow, as for nested fields.
   */
  void admit(List<ColumnStatistics> written) {
    raise("contains_null", written.stream().filter(column -> column.nullCount() > 0));
    raise(
        "contains_nan",
        written.stream().filter(column -> Objects.equals(column.containsNan(), true)));
    Map<Long, List<ColumnStatistics>> byColumn =
        written.stream().collect(groupingBy(ColumnStatistics::columnId));
    for (Range range : ranges()) {
      Range wider = range;
      for (ColumnStatistics file : byColumn.getOrDefault(range.columnId(), List.of())) {
        wider = wider.including(file);
      }
      if (!wider.equals(range)) {
        sql.execute(
            "UPDATE {table_column_stats} SET min_value = ?, max_value = ? WHERE table_id = ? AND"
                + " column_id = ?",
            wider.min(),
            wider.max(),
            tableId,
            range.columnId());
      }
    }
  }

  void updateSize() {
    sql.execute(
        """
        UPDATE {table_stats} SET file_size_bytes = (
          SELECT coalesce(sum(file_size_bytes), 0) FROM {data_file} WHERE table_id = ? AND end_snapshot IS NULL)
        WHERE table_id = ?
        """,
        tableId,
        tableId);
  }

  /**
   * DuckDB answers min and max from the bounds whenever the row count equals the live rows. So the
   * count comes down only once no deleted row is left and live rows still reach every bound.
   */
  void updateRowCount(long snapshot) {
    Collection<LiveFile> files = LiveFile.of(sql, tableId, snapshot).values();
    if (files.stream().anyMatch(file -> file.deletedRows() > 0) || !boundsAreReached()) {
      return;
    }
    long inFiles = files.stream().mapToLong(file -> file.row().rowCount()).sum();
    long inlined = InlinedTable.liveRows(sql, tableId);
    sql.execute(
        "UPDATE {table_stats} SET record_count = ? WHERE table_id = ?", inFiles + inlined, tableId);
  }

  /**
   * Only of columns that never changed type, since a file's bounds are in the type it was written
   * in.
   */
  private List<Range> ranges() {
    return sql.query(
        """
        SELECT s.column_id, min(c.column_type) AS column_type, s.min_value, s.max_value
        FROM {table_column_stats} s JOIN {column} c ON c.table_id = s.table_id AND c.column_id = s.column_id
        WHERE s.table_id = ? AND s.min_value IS NOT NULL AND s.max_value IS NOT NULL
        GROUP BY s.column_id, s.min_value, s.max_value HAVING count(DISTINCT c.column_type) = 1
        """,
        row ->
            new Range(
                row.number("column_id"),
                row.text("column_type"),
                row.text("min_value"),
                row.text("max_value")),
        tableId);
  }

  private void raise(String flag, Stream<ColumnStatistics> columns) {
    sql.executeForIds(
        "UPDATE {table_column_stats} SET %1$s = ? WHERE NOT %1$s AND table_id = ? AND column_id"
            .formatted(flag),
        columns.map(ColumnStatistics::columnId).collect(toSet()),
        true,
        tableId);
  }

  private boolean boundsAreReached() {
    String unreached =
        """
        SELECT count(*) AS value FROM {table_column_stats} t
        WHERE t.table_id = ? AND t.%1$s IS NOT NULL
          AND t.column_id IN (SELECT column_id FROM {column} WHERE table_id = t.table_id AND end_snapshot IS NULL)
          AND NOT EXISTS (
            SELECT 1 FROM {file_column_stats} s JOIN {data_file} f ON f.data_file_id = s.data_file_id
            WHERE f.end_snapshot IS NULL AND s.table_id = t.table_id AND s.column_id = t.column_id AND s.%1$s = t.%1$s)
        """;
    return Stream.of("min_value", "max_value")
        .allMatch(bound -> sql.number(unreached.formatted(bound), tableId) == 0);
  }
}

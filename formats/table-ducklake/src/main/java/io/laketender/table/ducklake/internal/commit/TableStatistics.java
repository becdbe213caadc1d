package io.laketender.table.ducklake.internal.commit;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import io.laketender.format.parquet.internal.model.ColumnStatistics;
import io.laketender.table.ducklake.internal.catalog.Bounds;
import io.laketender.table.ducklake.internal.catalog.CatalogVersion;
import io.laketender.table.ducklake.internal.catalog.InlinedTable;
import io.laketender.table.ducklake.internal.catalog.LiveFile;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table's own statistics. Its column bounds are never narrowed: DuckDB applies them to every
 * snapshot, so narrower ones would make filters drop rows from the old ones.
 */
record TableStatistics(Sql sql, long tableId, CatalogVersion version) {
  private record Range(long columnId, String type, String min, String max) {}

  private record Bound(String text, boolean isExact) {}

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
      List<ColumnStatistics> files = byColumn.getOrDefault(range.columnId(), List.of());
      widen(
          range,
          "min",
          range.min(),
          (one, other) -> Bounds.isBelow(range.type(), one, other),
          files.stream().flatMap(file -> bound(file.min(), file.minIsExact())));
      widen(
          range,
          "max",
          range.max(),
          (one, other) -> Bounds.isBelow(range.type(), other, one),
          files.stream().flatMap(file -> bound(file.max(), file.maxIsExact())));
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

  private static Stream<Bound> bound(@Nullable String text, boolean isExact) {
    return text == null ? Stream.empty() : Stream.of(new Bound(text, isExact));
  }

  /** The mark moves with the bound, or DuckDB would give a shortened one as an answer. */
  private void widen(
      Range range,
      String side,
      String stored,
      BiPredicate<String, String> isBeyond,
      Stream<Bound> ofFiles) {
    String update =
        "UPDATE {table_column_stats} SET %s_%s = ? WHERE table_id = ? AND column_id = ?";
    ofFiles
        .filter(bound -> isBeyond.test(bound.text(), stored))
        .reduce((widest, next) -> isBeyond.test(next.text(), widest.text()) ? next : widest)
        .ifPresent(
            bound -> {
              sql.execute(update.formatted(side, "value"), bound.text(), tableId, range.columnId());
              if (version.isAtLeast(CatalogVersion.V1_1)) {
                sql.execute(
                    update.formatted(side, "is_exact"), bound.isExact(), tableId, range.columnId());
              }
            });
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

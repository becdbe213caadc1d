package io.laketender.table.ducklake.internal.catalog;

import static java.util.stream.Collectors.toMap;

import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the catalog says of one column in one data file. */
public record FileBounds(
    long fileId,
    @Nullable String min,
    @Nullable String max,
    @Nullable Long values,
    @Nullable Long nulls,
    boolean hasNan) {
  /** By file id, ended files included. A file from before the column was added has none. */
  public static Map<Long, FileBounds> of(Sql sql, long tableId, long columnId) {
    return sql
        .query(
            "SELECT data_file_id, min_value, max_value, value_count, null_count,"
                + " coalesce(contains_nan, false) AS has_nan FROM {file_column_stats} WHERE"
                + " table_id = ? AND column_id = ?",
            row ->
                new FileBounds(
                    row.number("data_file_id"),
                    row.optionalText("min_value"),
                    row.optionalText("max_value"),
                    row.optionalNumber("value_count"),
                    row.optionalNumber("null_count"),
                    row.flag("has_nan")),
            tableId,
            columnId)
        .stream()
        .collect(toMap(FileBounds::fileId, bounds -> bounds, (first, other) -> first));
  }

  public boolean isAllNull() {
    return Objects.equals(values, 0L);
  }

  /** The lowest and the highest value, or nothing unless both are known. */
  public Stream<String> texts() {
    return min == null || max == null ? Stream.empty() : Stream.of(min, max);
  }
}

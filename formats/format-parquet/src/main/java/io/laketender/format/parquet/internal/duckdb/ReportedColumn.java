package io.laketender.format.parquet.internal.duckdb;

import io.laketender.format.parquet.internal.model.ColumnStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What DuckDB's {@code RETURN_STATS} says about one Parquet column. */
record ReportedColumn(Map<?, ?> entries) {
  @Nullable String text(String key) {
    return Objects.toString(entries.get(key), null);
  }

  long number(String key) {
    return Long.parseLong(Objects.toString(entries.get(key), "0"));
  }

  long size() {
    return number("column_size_bytes");
  }

  long nulls() {
    return number("null_count");
  }

  long values() {
    return number("num_values") - nulls();
  }

  ColumnStatistics toStatistics(long columnId, long values, long nulls, @Nullable String extra) {
    String nan = text("has_nan");
    return new ColumnStatistics(
        columnId,
        size(),
        values,
        nulls,
        text("min"),
        text("max"),
        Boolean.parseBoolean(text("min_is_exact")),
        Boolean.parseBoolean(text("max_is_exact")),
        nan == null ? null : Boolean.valueOf(nan),
        extra,
        List.of());
  }

  /** For a type whose bounds not every release of DuckDB orders alike. */
  ReportedColumn withoutBounds() {
    Map<?, ?> others = new HashMap<>(entries);
    others.keySet().removeAll(Set.of("min", "max"));
    return new ReportedColumn(others);
  }
}

package io.laketender.format.parquet.internal;

import java.util.List;

/**
 * How new files are sorted.
 *
 * @param columns the table's current columns, which the keys name; a file may be written in an
 *     older schema
 */
public record SortOrder(List<SortKey> keys, List<Column> columns) {
  public SortOrder {
    keys = List.copyOf(keys);
    columns = List.copyOf(columns);
  }

  public static SortOrder none() {
    return new SortOrder(List.of(), List.of());
  }
}

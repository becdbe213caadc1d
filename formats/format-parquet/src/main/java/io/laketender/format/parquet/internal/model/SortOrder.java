package io.laketender.format.parquet.internal.model;

import java.util.List;

/**
 * How new files are sorted.
 *
 * @param columns the table's current columns, which the keys name; a file may be written in an
 *     older schema
 * @param macros those that the keys call, each after those that it calls
 */
public record SortOrder(List<SortKey> keys, List<Column> columns, List<Macro> macros) {
  public SortOrder {
    keys = List.copyOf(keys);
    columns = List.copyOf(columns);
    macros = List.copyOf(macros);
  }

  public static SortOrder none() {
    return new SortOrder(List.of(), List.of(), List.of());
  }
}

package io.laketender.format.parquet.internal.model;

import io.laketender.core.storage.Location;
import java.util.List;

/** The schema, order, encoding and folder of the files to write. */
public record Layout(
    List<Column> columns, SortOrder sortOrder, WriteOptions options, Location directory) {
  public Layout {
    columns = List.copyOf(columns);
  }
}

package io.laketender.format.parquet.internal.model;

import java.util.List;

/**
 * Where a registered file keeps a column's values.
 *
 * @param fromPath whether the value is in a {@code sourceName=value} folder rather than in the file
 */
public record NameMapping(
    long columnId, String sourceName, boolean fromPath, List<NameMapping> children) {
  public NameMapping {
    children = List.copyOf(children);
  }
}

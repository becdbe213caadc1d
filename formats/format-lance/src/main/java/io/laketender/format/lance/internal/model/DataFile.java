package io.laketender.format.lance.internal.model;

import io.laketender.core.storage.Location;
import java.util.List;

/**
 * A data file as a manifest names it.
 *
 * @param size in bytes, or 0 if unknown
 * @param fieldIds the fields that it holds; a negative id is a column that was replaced
 * @param columnIndices the column of each of those fields, or -1 if it has none
 * @see <a href="https://lance.org/format/table/#data-files">Data files</a>
 */
public record DataFile(
    Location location,
    long size,
    FileVersion version,
    List<Integer> fieldIds,
    List<Integer> columnIndices) {
  public DataFile {
    fieldIds = List.copyOf(fieldIds);
    columnIndices = List.copyOf(columnIndices);
  }
}

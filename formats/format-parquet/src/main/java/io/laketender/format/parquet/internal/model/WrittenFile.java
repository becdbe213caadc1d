package io.laketender.format.parquet.internal.model;

import io.laketender.core.storage.Location;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A new data file, as the catalog describes it.
 *
 * @param rowIdStart the id of the first row, or null if the file embeds row ids instead
 * @param statistics for the leaf columns; one without an entry has unknown values
 */
public record WrittenFile(
    Location location,
    long rowCount,
    long sizeBytes,
    long footerSize,
    @Nullable Long rowIdStart,
    List<ColumnStatistics> statistics) {
  public WrittenFile {
    statistics = List.copyOf(statistics);
  }
}

package io.laketender.format.parquet.internal.model;

import io.laketender.core.storage.Location;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A new data file, as the catalog describes it.
 *
 * @param rowGroupCount null in a result of the first release
 * @param rowIdStart the id of the first row, or null if the file embeds row ids instead
 * @param snapshots null unless it embeds snapshot ids, and in a result of the first release
 * @param statistics for the leaf columns; one without an entry has unknown values
 */
public record WrittenFile(
    Location location,
    long rowCount,
    long sizeBytes,
    long footerSize,
    @Nullable Long rowGroupCount,
    @Nullable Long rowIdStart,
    @Nullable Snapshots snapshots,
    List<ColumnStatistics> statistics) {
  /** The lowest and the highest snapshot id of a file's rows. */
  public record Snapshots(long first, long last) {}

  public WrittenFile {
    statistics = List.copyOf(statistics);
  }
}

package io.laketender.format.parquet.internal.model;

import io.laketender.core.storage.Location;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An input of a rewrite.
 *
 * @param rowIdStart the id of the first row, unless the file embeds row ids
 * @param beginSnapshot the snapshot of every row, unless the file embeds snapshot ids
 * @param mapping null if columns are found by field id
 * @param inlinedDeletes deleted positions that the catalog holds
 */
public record DataFile(
    Location location,
    long sizeBytes,
    long rowCount,
    @Nullable Long rowIdStart,
    long beginSnapshot,
    @Nullable List<NameMapping> mapping,
    @Nullable DeleteFile deleteFile,
    List<Long> inlinedDeletes) {
  public DataFile {
    mapping = mapping == null ? null : List.copyOf(mapping);
    inlinedDeletes = List.copyOf(inlinedDeletes);
  }
}

package io.laketender.format.parquet.internal.model;

import io.laketender.core.storage.Location;
import org.jspecify.annotations.Nullable;

/**
 * A new delete file, with the range of the snapshots that it names.
 *
 * @param rowGroupCount null in a result of the first release
 */
public record WrittenDeletes(
    Location location,
    long deleteCount,
    long sizeBytes,
    long footerSize,
    @Nullable Long rowGroupCount,
    long firstSnapshot,
    long lastSnapshot) {}

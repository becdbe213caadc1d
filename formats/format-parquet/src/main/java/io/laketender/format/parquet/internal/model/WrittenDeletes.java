package io.laketender.format.parquet.internal.model;

import io.laketender.core.storage.Location;

/** A new delete file, with the range of the snapshots that it names. */
public record WrittenDeletes(
    Location location,
    long deleteCount,
    long sizeBytes,
    long footerSize,
    long firstSnapshot,
    long lastSnapshot) {}

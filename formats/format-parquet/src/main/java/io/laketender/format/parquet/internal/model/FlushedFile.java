package io.laketender.format.parquet.internal.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Flushed rows of one partition.
 *
 * @param file embeds row ids, and has the lowest of them as its {@code rowIdStart}
 * @param deletes the rows that had already ended, if any
 * @param liveRows null in a result of the first release
 */
public record FlushedFile(
    WrittenFile file,
    List<@Nullable String> partitionValues,
    long firstSnapshot,
    long lastSnapshot,
    @Nullable WrittenDeletes deletes,
    @Nullable LiveRowIds liveRows) {}

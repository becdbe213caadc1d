package io.laketender.format.parquet.internal.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A data file that a flush would write.
 *
 * @param endedRows those that a delete file beside it would list
 */
public record FlushPreview(
    List<@Nullable String> partitionValues,
    long rows,
    long endedRows,
    long sizeBytes,
    long firstSnapshot) {}

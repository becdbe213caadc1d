package io.laketender.format.parquet.internal.model;

import org.jspecify.annotations.Nullable;

/** What a catalog says of one column of one file. Null means that it does not say. */
public record ClaimedStatistics(
    long columnId,
    @Nullable Long valueCount,
    @Nullable Long nullCount,
    @Nullable String min,
    @Nullable String max) {}

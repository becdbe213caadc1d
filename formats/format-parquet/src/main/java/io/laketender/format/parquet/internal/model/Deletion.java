package io.laketender.format.parquet.internal.model;

import org.jspecify.annotations.Nullable;

/**
 * A deleted row, by its position in its data file.
 *
 * @param snapshot from which the row is deleted; null if that is its delete file's first snapshot
 */
public record Deletion(long position, @Nullable Long snapshot) {}

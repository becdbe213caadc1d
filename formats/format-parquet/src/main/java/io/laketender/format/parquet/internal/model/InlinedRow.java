package io.laketender.format.parquet.internal.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One version of a row that the catalog holds.
 *
 * @param values one for each top-level column: null, a {@code String} that DuckDB can cast, or a
 *     {@code byte[]} with a blob, a geometry's WKB or UTF-8 text
 */
public record InlinedRow(
    long rowId, long beginSnapshot, @Nullable Long endSnapshot, List<@Nullable Object> values) {}

package io.laketender.format.parquet.internal.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One version of a row that the catalog holds.
 *
 * @param values one for each top-level column: null, or text that DuckDB can cast. A variant is a
 *     blob of its Parquet metadata and value, and a geometry may be one of its WKB
 */
public record InlinedRow(
    long rowId, long beginSnapshot, @Nullable Long endSnapshot, List<@Nullable String> values) {}

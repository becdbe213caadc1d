/** Rewrites and checks in an embedded DuckDB, for work that needs SQL's semantics. */
@NullMarked
package io.laketender.format.parquet.internal.duckdb;

import org.jspecify.annotations.NullMarked;

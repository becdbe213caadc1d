package io.laketender.format.parquet.internal.model;

/** One term of a sort order; the expression is DuckDB SQL. */
public record SortKey(String expression, boolean descending, boolean nullsFirst) {}

package io.laketender.format.parquet.internal.model;

/** A field of a variant column whose values in one file are all of {@code shreddedType}. */
public record VariantStatistics(String path, String shreddedType, ColumnStatistics statistics) {}

package io.laketender.format.parquet.internal.model;

/**
 * Asks for a rewrite's rows to be in its layout's order across files of the target size.
 *
 * @param mark ends the names of those files
 * @param clustered whether the rows follow a curve over the sort keys, rather than the keys in turn
 */
public record OrderedRun(String mark, boolean clustered) {}

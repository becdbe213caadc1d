package io.laketender.format.parquet.internal.model;

/**
 * One level of a table's partitioning.
 *
 * @param transform {@code identity}, {@code year}, {@code month}, {@code day}, {@code hour} or
 *     {@code bucket(N)}
 */
public record PartitionKey(long columnId, String transform) {}

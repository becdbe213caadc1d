package io.laketender.format.parquet.internal.model;

/**
 * A data file with all that a snapshot may need to tell which of its rows it sees.
 *
 * @param lastSnapshot the newest that added a row of the file
 */
public record PastFile(DataFile file, long lastSnapshot, DatedDeletes deletes) {}

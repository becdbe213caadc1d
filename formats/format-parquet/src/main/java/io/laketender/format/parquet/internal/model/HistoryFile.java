package io.laketender.format.parquet.internal.model;

/** Rows that are all deleted, kept for old snapshots. The file embeds row ids and snapshot ids. */
public record HistoryFile(WrittenFile file, WrittenDeletes deletes) {}

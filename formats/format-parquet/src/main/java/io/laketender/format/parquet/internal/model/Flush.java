package io.laketender.format.parquet.internal.model;

import java.util.List;

/**
 * Inlined rows to be written to files, at least one for each partition.
 *
 * @param partitionFolders whether each goes into its own folder below the layout's directory
 */
public record Flush(
    Layout layout, List<PartitionKey> partitionKeys, boolean partitionFolders, InlinedRows rows) {
  public Flush {
    partitionKeys = List.copyOf(partitionKeys);
  }
}

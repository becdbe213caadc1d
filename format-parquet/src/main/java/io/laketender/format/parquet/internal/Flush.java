package io.laketender.format.parquet.internal;

import java.util.List;

/** Inlined rows to be written to files, in partition folders below the layout's directory. */
public record Flush(Layout layout, List<PartitionKey> partitionKeys, Iterable<InlinedRow> rows) {
  public Flush {
    partitionKeys = List.copyOf(partitionKeys);
  }
}

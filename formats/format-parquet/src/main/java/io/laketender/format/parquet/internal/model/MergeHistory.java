package io.laketender.format.parquet.internal.model;

import java.util.List;

/**
 * The deleted rows of a merge's inputs, which old snapshots still read.
 *
 * @param deletes one for each input
 * @param oldestSnapshot rows that were deleted before it are dropped
 */
public record MergeHistory(List<DatedDeletes> deletes, long oldestSnapshot) {
  public MergeHistory {
    deletes = List.copyOf(deletes);
  }
}

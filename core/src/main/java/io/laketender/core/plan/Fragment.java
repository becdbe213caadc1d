package io.laketender.core.plan;

import java.util.Optional;

/**
 * The smallest part of a table that can be rewritten: a Lance fragment, or a DuckLake data file.
 *
 * @param rows rows stored, deleted ones included
 * @param bytes the size of its data files
 * @param files its data and deletion files
 * @param groupKey only fragments with equal keys may be merged
 * @param mustRewrite whether the adapter wants it rewritten even alone, whatever its size
 * @param heldBecause why it has to be left untouched, if so
 */
public record Fragment(
    long id,
    long rows,
    long deletedRows,
    long bytes,
    int files,
    String groupKey,
    boolean mustRewrite,
    Optional<String> heldBecause) {
  public long liveRows() {
    return rows - deletedRows;
  }
}

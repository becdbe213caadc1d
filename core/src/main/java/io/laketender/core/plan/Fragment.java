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
 * @param heldBecause why it has to be left untouched, if so. If it would otherwise be rewritten,
 *     that is reported as blocked work
 * @param heldByChoice whether that is what the user asked for, and so blocks nothing
 */
public record Fragment(
    long id,
    long rows,
    long deletedRows,
    long bytes,
    int files,
    String groupKey,
    boolean mustRewrite,
    Optional<String> heldBecause,
    boolean heldByChoice) {
  /** A fragment that only an obstacle holds, if anything does. */
  public Fragment(
      long id,
      long rows,
      long deletedRows,
      long bytes,
      int files,
      String groupKey,
      boolean mustRewrite,
      Optional<String> heldBecause) {
    this(id, rows, deletedRows, bytes, files, groupKey, mustRewrite, heldBecause, false);
  }

  /** This fragment, left out because options or config say so. */
  public Fragment excluded(String reason) {
    return new Fragment(
        id, rows, deletedRows, bytes, files, groupKey, mustRewrite, Optional.of(reason), true);
  }

  /** This fragment, held by this obstacle or by none. */
  public Fragment withObstacle(Optional<String> obstacle) {
    return new Fragment(id, rows, deletedRows, bytes, files, groupKey, mustRewrite, obstacle);
  }

  /** This fragment, to be merged only with others of this key. */
  public Fragment withGroupKey(String key) {
    return new Fragment(
        id, rows, deletedRows, bytes, files, key, mustRewrite, heldBecause, heldByChoice);
  }

  public long liveRows() {
    return rows - deletedRows;
  }
}

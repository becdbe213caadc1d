package io.laketender.core.plan;

import java.util.Optional;

/**
 * The smallest part of a table that can be rewritten: a Lance fragment, or a DuckLake data file.
 *
 * @param rows rows stored, deleted ones included
 * @param bytes the size of its data files
 * @param files how many data and deletion files it has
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
    boolean heldByChoice,
    Kind kind) {
  /** Where a fragment's content lies. Its id is unique among those of its kind. */
  public enum Kind {
    FILES,
    /** Rows that the table keeps with its metadata, and that a rewrite flushes to files. */
    INLINED_ROWS,
    /** Deletes from one data file, which a rewrite flushes to one delete file. */
    INLINED_DELETES
  }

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
    this(
        id, rows, deletedRows, bytes, files, groupKey, mustRewrite, heldBecause, false, Kind.FILES);
  }

  /** This fragment, left out because options or config say so. */
  public Fragment excluded(String reason) {
    return new Fragment(
        id,
        rows,
        deletedRows,
        bytes,
        files,
        groupKey,
        mustRewrite,
        Optional.of(reason),
        true,
        kind);
  }

  /** This fragment, held by this obstacle or by none. */
  public Fragment withObstacle(Optional<String> obstacle) {
    return new Fragment(
        id, rows, deletedRows, bytes, files, groupKey, mustRewrite, obstacle, false, kind);
  }

  /** This fragment, to be merged only with others of this key. */
  public Fragment withGroupKey(String key) {
    return new Fragment(
        id, rows, deletedRows, bytes, files, key, mustRewrite, heldBecause, heldByChoice, kind);
  }

  /** This fragment, as one of another kind. */
  public Fragment withKind(Kind other) {
    return new Fragment(
        id,
        rows,
        deletedRows,
        bytes,
        files,
        groupKey,
        mustRewrite,
        heldBecause,
        heldByChoice,
        other);
  }

  public long liveRows() {
    return rows - deletedRows;
  }
}

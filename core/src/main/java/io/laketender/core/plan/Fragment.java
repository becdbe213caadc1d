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
 * @param droppedBytes how many of its {@code bytes} belong to columns that were dropped or replaced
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
    Kind kind,
    long droppedBytes) {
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
        id,
        rows,
        deletedRows,
        bytes,
        files,
        groupKey,
        mustRewrite,
        heldBecause,
        false,
        Kind.FILES,
        0);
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
        kind,
        droppedBytes);
  }

  /** This fragment, held by this obstacle or by none. */
  public Fragment withObstacle(Optional<String> obstacle) {
    return new Fragment(
        id,
        rows,
        deletedRows,
        bytes,
        files,
        groupKey,
        mustRewrite,
        obstacle,
        false,
        kind,
        droppedBytes);
  }

  /** This fragment, to be merged only with others of this key. */
  public Fragment withGroupKey(String key) {
    return new Fragment(
        id,
        rows,
        deletedRows,
        bytes,
        files,
        key,
        mustRewrite,
        heldBecause,
        heldByChoice,
        kind,
        droppedBytes);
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
        other,
        droppedBytes);
  }

  /** This fragment, of whose bytes so many belong to columns that the table no longer has. */
  public Fragment withDroppedBytes(long dropped) {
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
        kind,
        Math.min(dropped, bytes));
  }

  /** The bytes that a rewrite has to read. */
  public long columnBytes() {
    return bytes - droppedBytes;
  }

  /** The share of it that deleted rows and dropped columns take together, from 0 to 1. */
  public double deadShare() {
    return deadShare(rows, deletedRows, bytes, droppedBytes);
  }

  /** The same from bare figures. With half the rows and half the columns gone, it is 0.75. */
  public static double deadShare(long rows, long deletedRows, long bytes, long droppedBytes) {
    double deleted = rows == 0 ? 0 : (double) deletedRows / rows;
    double dropped = bytes == 0 ? 0 : Math.min(1, (double) droppedBytes / bytes);
    return deleted + (1 - deleted) * dropped;
  }

  public long liveRows() {
    return rows - deletedRows;
  }
}

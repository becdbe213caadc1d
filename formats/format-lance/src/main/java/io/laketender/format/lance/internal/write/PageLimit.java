package io.laketender.format.lance.internal.write;

import io.laketender.format.lance.internal.column.RowSource;
import io.laketender.format.lance.internal.column.Rows;

/**
 * Says when the rows that a column has gathered make a page. Every column holds its next page in
 * memory, so one of narrow values ends as soon as it is large enough to read well.
 *
 * @param maxBytes a page of this size is full
 * @param enoughBytes so is one of this size that has many rows
 */
record PageLimit(long maxBytes, long enoughBytes) {
  private static final long MIN_BYTES = 64 << 10;
  private static final long MAX_BYTES = 4 << 20;
  private static final long MAX_REMOTE_BYTES = 9 << 20;
  private static final long ENOUGH_BYTES = 1 << 20;
  private static final int MANY_ROWS = 1 << 15;

  /** Bounds a page of values that take no memory, such as nulls of the null type. */
  private static final int MAX_ENTRIES = 1 << 22;

  /**
   * The limit for each of the leaves that share some memory. Over a network each page costs its
   * readers a request, so there it is as large as Lance's own, if it fits.
   */
  static PageLimit sharing(long memory, int leaves, boolean remote) {
    long share = Math.min(remote ? MAX_REMOTE_BYTES : MAX_BYTES, memory / Math.max(1, leaves));
    long maxBytes = Math.max(Math.min(MIN_BYTES, memory / 16), share);
    return new PageLimit(maxBytes, remote ? maxBytes : ENOUGH_BYTES);
  }

  /** A wider limit, so that a stored page stays one when some of its rows are dropped. */
  PageLimit forFiltering() {
    return new PageLimit(2 * maxBytes, 2 * maxBytes);
  }

  boolean isReachedBy(Rows rows) {
    long bytes = rows.footprint();
    return bytes >= maxBytes
        || rows.entries() >= MAX_ENTRIES
        || (bytes >= enoughBytes && rows.count() >= MANY_ROWS);
  }

  /** The bytes that a page of rows like these will take, with the batch that passes the limit. */
  long capacityFor(Rows rows) {
    long manyRows = rows.values().data().size() / Math.max(1, rows.count()) * (long) MANY_ROWS;
    long bytes = Math.min(maxBytes, Math.max(enoughBytes, manyRows));
    return bytes + Math.min(bytes, 2L * RowSource.BATCH_BYTES);
  }
}

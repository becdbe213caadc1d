package io.laketender.format.lance.internal.column;

import io.laketender.format.lance.internal.schema.Leaf;

/** Rows of one leaf, a batch at a time. */
@FunctionalInterface
public interface RowSource {
  /**
   * About how large a batch should be: enough to amortise calls, little enough to stay in cache.
   */
  int BATCH_BYTES = 256 << 10;

  /**
   * Appends the next batch of at least one row to {@code out}, which is empty; false at the end.
   */
  boolean next(Rows out);

  /**
   * How many values of a leaf make a batch, counting {@code variableBytes} for each that varies in
   * size.
   */
  static int batchRows(Leaf leaf, int variableBytes) {
    return Math.max(1, BATCH_BYTES / (leaf.shape().width() + variableBytes + 1));
  }

  /** Rows that are null at a layer with no list above it. */
  static RowSource nulls(Leaf leaf, int layer, long rows) {
    return inBatches(rows, batchRows(leaf, 4), (from, count, out) -> out.addNulls(count, layer));
  }

  /** Cuts a number of rows into batches that {@code filler} produces. */
  static RowSource inBatches(long rows, int batchRows, Filler filler) {
    return new RowSource() {
      private long done;

      @Override
      public boolean next(Rows out) {
        int count = (int) Math.min(Math.min(batchRows, out.batchRows()), rows - done);
        if (count > 0) {
          filler.fill(done, count, out);
        }
        done += count;
        return count > 0;
      }
    };
  }

  /** Produces one batch. */
  @FunctionalInterface
  interface Filler {
    void fill(long firstRow, int count, Rows out);
  }
}

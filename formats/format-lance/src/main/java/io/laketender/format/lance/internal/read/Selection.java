package io.laketender.format.lance.internal.read;

import io.laketender.format.lance.internal.column.RowSource;
import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.column.Runs;
import java.util.Arrays;

/** The live rows in a range of a fragment. */
public final class Selection {
  /** Below this, closing the gaps in place costs less than passing each run on. */
  private static final long SHORT_RUN_BYTES = 2048;

  private final int[] deleted;
  private final long from;
  private final long to;

  /** Receives rows of a batch, from one index up to another. */
  @FunctionalInterface
  public interface RunConsumer {
    void accept(Rows batch, int fromRow, int toRow);
  }

  Selection(int[] deleted, long from, long to) {
    this.deleted = deleted;
    this.from = from;
    this.to = to;
  }

  public long from() {
    return from;
  }

  public long to() {
    return to;
  }

  public long liveRows() {
    return to - from - (deletedBefore(to) - deletedBefore(from));
  }

  /** The part of this selection within another range. */
  public Selection within(long otherFrom, long otherTo) {
    long start = Math.max(from, otherFrom);
    return new Selection(deleted, start, Math.max(start, Math.min(to, otherTo)));
  }

  /** The start of this selection, through its first {@code rows} live rows. */
  public Selection first(long rows) {
    if (rows >= liveRows()) {
      return this;
    }
    long end = from + rows;
    for (int i = deletedBefore(from); i < deleted.length && deleted[i] < end; i++) {
      end++;
    }
    return new Selection(deleted, from, end);
  }

  /**
   * Passes on the selected rows, in runs.
   *
   * @param batch scratch space for the source
   * @param firstRow the position in the leaf's column of the source's first row
   * @param afterBatch runs between batches
   */
  public void scan(
      Rows batch, RowSource source, long firstRow, RunConsumer runs, Runnable afterBatch) {
    int fanOut = batch.leaf().fanOut();
    batch.clear();
    Runs live = new Runs();
    for (long base = firstRow; base < to * fanOut && source.next(batch); batch.clear()) {
      findRuns(base, batch.count(), fanOut, live);
      base += batch.count();
      if (live.count() * SHORT_RUN_BYTES > batch.footprint()
          && live.count() > 1
          && !batch.leaf().hasLists()) {
        batch.keep(live);
        runs.accept(batch, 0, batch.count());
      } else {
        for (int run = 0; run < live.count(); run++) {
          runs.accept(batch, live.from(run), live.to(run));
        }
      }
      afterBatch.run();
    }
  }

  /** The selected rows of a page, counted from its first, which is the fragment's {@code base}. */
  public Runs runsIn(long base, int count) {
    Runs live = new Runs();
    findRuns(base, count, 1, live);
    return live;
  }

  /** Finds the selected rows in a batch, whose first row is {@code base} in its column. */
  private void findRuns(long base, int count, int fanOut, Runs live) {
    live.clear();
    long start = Math.max(from * fanOut, base);
    long end = Math.min(to * fanOut, base + count);
    for (int next = deletedBefore(start / fanOut); start < end; next++) {
      long gap = next < deleted.length ? (long) deleted[next] * fanOut : end;
      if (gap > start) {
        live.add((int) (start - base), (int) (Math.min(gap, end) - base));
      }
      start = gap + fanOut;
    }
  }

  private int deletedBefore(long row) {
    int found = row > Integer.MAX_VALUE ? deleted.length : Arrays.binarySearch(deleted, (int) row);
    return found >= 0 ? found : -found - 1;
  }
}

package io.laketender.format.lance.internal.column;

import io.laketender.format.lance.internal.bytes.MalformedException;
import io.laketender.format.lance.internal.schema.Leaf;
import org.jspecify.annotations.Nullable;

/** Takes any number of rows at a time from a {@link RowSource}. */
public final class RowCursor {
  private final RowSource source;
  private final Rows batch;
  private int position;

  public RowCursor(Leaf leaf, RowSource source) {
    this.source = source;
    batch = new Rows(leaf);
  }

  /** Appends the next rows to {@code out}, or with none passes over them. */
  public void advance(long rows, @Nullable Rows out) {
    for (long left = rows; left > 0; ) {
      int count = (int) Math.min(left, available());
      if (out != null) {
        out.append(batch, position, position + count);
      }
      position += count;
      left -= count;
    }
  }

  public Rows take(long rows) {
    Rows taken = new Rows(batch.leaf());
    advance(rows, taken);
    return taken;
  }

  /** How many rows are decoded and waiting, which is at least one. There must be rows left. */
  public int available() {
    if (position == batch.count()) {
      batch.clear();
      position = 0;
      MalformedException.require(source.next(batch), "a column ends too early");
    }
    return batch.count() - position;
  }
}

package io.laketender.format.lance.internal.sort;

import io.laketender.core.format.RewriteContext;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Makes one sorted sequence of several. */
final class Merge implements BatchSource {
  private static final int MOST_ROWS = 1 << 14;

  private final PriorityQueue<Head> heads = new PriorityQueue<>();
  private final long batchBytes;
  private final RewriteContext context;
  private final Batch[] from = new Batch[MOST_ROWS];
  private final int[] rows = new int[MOST_ROWS];

  private static final class Head implements Comparable<Head> {
    final BatchSource source;
    final Batch batch;
    final long bytesPerRow;
    int row;

    Head(BatchSource source, Batch batch) {
      this.source = source;
      this.batch = batch;
      this.bytesPerRow = batch.footprint() / batch.count();
    }

    @Override
    public int compareTo(Head other) {
      return batch.compare(row, other.batch, other.row);
    }
  }

  Merge(List<? extends BatchSource> sources, long batchBytes, RewriteContext context)
      throws IOException {
    this.batchBytes = batchBytes;
    this.context = context;
    for (BatchSource source : sources) {
      refill(source);
    }
  }

  @Override
  public @Nullable Batch next() throws IOException {
    context.advance(0);
    int count = 0;
    for (long bytes = 0; count < MOST_ROWS && bytes < batchBytes && !heads.isEmpty(); count++) {
      Head head = heads.remove();
      from[count] = head.batch;
      rows[count] = head.row++;
      bytes += head.bytesPerRow;
      if (head.row < head.batch.count()) {
        heads.add(head);
      } else {
        refill(head.source);
      }
    }
    Batch merged = count == 0 ? null : Batch.gather(from, rows, count, context.workers());
    Arrays.fill(from, 0, count, merged);
    return merged;
  }

  private void refill(BatchSource source) throws IOException {
    Batch batch = source.next();
    if (batch != null) {
      heads.add(new Head(source, batch));
    }
  }
}

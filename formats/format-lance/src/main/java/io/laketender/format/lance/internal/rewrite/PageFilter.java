package io.laketender.format.lance.internal.rewrite;

import io.laketender.core.format.RewriteContext;
import io.laketender.format.lance.internal.bytes.Sink;
import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.file.PageCut;
import io.laketender.format.lance.internal.file.StoredPage;
import io.laketender.format.lance.internal.read.Futures;
import io.laketender.format.lance.internal.read.Selection;
import io.laketender.format.lance.internal.schema.Leaf;
import io.laketender.format.lance.internal.write.LeafWriter;
import java.util.Collections;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Drops rows from large pages of one leaf. Each page becomes a new one on its own, so idle threads
 * can take several at once; they write them in order.
 */
final class PageFilter {
  /** A page is held as it was stored, as its live values, and as it is encoded again. */
  private static final int COPIES = 3;

  private final Leaf leaf;
  private final int batchRows;
  private final LeafWriter.Structural writer;
  private final RewriteContext context;
  private final long memory;
  private final Queue<Job> waiting = new ConcurrentLinkedQueue<>();
  private CompletableFuture<Boolean> lastWritten = CompletableFuture.completedFuture(true);
  private long largestPage = 1;

  private record Job(
      StoredPage page,
      Selection rows,
      long firstRow,
      CompletableFuture<Boolean> turn,
      CompletableFuture<Boolean> written) {}

  PageFilter(
      Leaf leaf, int batchRows, LeafWriter.Structural writer, long memory, RewriteContext context) {
    this.leaf = leaf;
    this.batchRows = batchRows;
    this.writer = writer;
    this.memory = memory;
    this.context = context;
  }

  /**
   * Takes a page, whose first row is {@code firstRow} of its column. It may stay queued until
   * {@link #drain}.
   */
  void add(StoredPage page, Selection rows, long firstRow) {
    Optional<PageCut> cut = PageCut.of(page, () -> rows.runsIn(firstRow, (int) page.rows()));
    if (cut.isPresent()) {
      drain();
      writer.column().copy(cut.get());
      return;
    }
    Job job = new Job(page, rows, firstRow, lastWritten, new CompletableFuture<>());
    waiting.add(job);
    lastWritten = job.written();
    largestPage = Math.max(largestPage, page.bytes());
  }

  boolean isIdle() {
    return waiting.isEmpty();
  }

  /** Writes the queued pages after the rows so far. */
  void drain() {
    if (isIdle()) {
      return;
    }
    writer.flush();
    long lanes = Math.max(1, Math.min(waiting.size(), memory / (COPIES * largestPage)));
    context.workers().run(Collections.nCopies((int) lanes, () -> new Lane().run()));
  }

  /** One thread's share. Jobs are taken in order, so the one it waits for is already running. */
  private final class Lane {
    private final Rows batch = new Rows(leaf, batchRows);
    private final Sink space = new Sink();
    private CompletableFuture<Boolean> turn = CompletableFuture.completedFuture(true);

    void run() {
      LeafWriter own = writer.sibling(this::awaitTurn);
      for (Job job = waiting.poll(); job != null; job = waiting.poll()) {
        try {
          filter(job, own);
          job.written().complete(true);
        } catch (RuntimeException | Error e) {
          job.written().completeExceptionally(e);
          throw e;
        }
      }
      own.finish();
      space.release();
    }

    private void filter(Job job, LeafWriter own) {
      turn = job.turn();
      job.rows()
          .scan(
              batch,
              job.page().read(leaf, true, space),
              job.firstRow(),
              own::append,
              () -> context.advance(0));
      own.flush();
      awaitTurn();
    }

    private void awaitTurn() {
      Futures.join(turn);
    }
  }
}

package io.laketender.format.lance.internal.rewrite;

import io.laketender.core.format.RewriteContext;
import io.laketender.format.lance.internal.column.RowSource;
import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.file.OpenFile;
import io.laketender.format.lance.internal.file.StoredPage;
import io.laketender.format.lance.internal.read.OpenFragment;
import io.laketender.format.lance.internal.read.Selection;
import io.laketender.format.lance.internal.read.StoredLeaf;
import io.laketender.format.lance.internal.schema.Leaf;
import io.laketender.format.lance.internal.write.LeafWriter;
import io.laketender.format.lance.internal.write.OutputFile;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;

/** Moves the live rows of one leaf into a new file, page by page and by the cheapest path. */
final class LeafMover {
  private final Leaf leaf;
  private final Rows batch;
  private final OutputFile file;
  private final LeafWriter writer;
  private final PagePolicy policy;
  private final Runnable checkpoint;
  private final Selection.RunConsumer encode;
  private final Optional<PageFilter> filter;

  LeafMover(
      Rows batch,
      OutputFile file,
      PagePolicy policy,
      SourceSummary summary,
      long memory,
      RewriteContext context) {
    this.batch = batch;
    leaf = batch.leaf();
    this.policy = policy;
    this.file = file;
    writer = file.writer(leaf);
    checkpoint = () -> context.advance(0);
    encode = Rewrite.encoder(leaf, writer, summary);
    // Elsewhere a page need not hold whole rows, and the filtered rows join those around them.
    filter =
        writer instanceof LeafWriter.Structural column && leaf.fanOut() == 1
            ? Optional.of(new PageFilter(leaf, batch.batchRows(), column, memory, context))
            : Optional.empty();
  }

  /** Moves the rows of some sources, and tells {@code progress} of each. */
  void move(List<SourceQueue.Span> window, LongConsumer progress) {
    long queuedRows = 0;
    for (SourceQueue.Span span : window) {
      move(span.source(), span.rows());
      queuedRows += span.rows().liveRows();
      if (filter.map(PageFilter::isIdle).orElse(true)) {
        progress.accept(queuedRows);
        queuedRows = 0;
      }
    }
    drainFilter();
    progress.accept(queuedRows);
  }

  private void move(OpenFragment source, Selection rows) {
    StoredLeaf stored = source.isOverlaid(leaf) ? null : source.stored(leaf).orElse(null);
    if (stored != null && leaf.field().isBlob()) {
      scan(rows, source.read(leaf), 0, movingBlobsOf(stored.file()));
    } else if (stored != null && stored.isPaged()) {
      movePages(stored, rows);
    } else if (stored != null
        && rows.liveRows() == source.fragment().rows()
        && policy.copiesLists(leaf, source, stored.file())) {
      drainFilter();
      writer.copy(stored);
    } else {
      scan(rows, source.read(leaf), 0, encode);
    }
  }

  long storedBytes(OpenFragment source) {
    return source.stored(leaf).map(stored -> stored.values().bytes()).orElse(0L);
  }

  void flush() {
    writer.flush();
  }

  void finish() {
    writer.finish();
  }

  private void scan(Selection rows, RowSource source, long firstRow, Selection.RunConsumer runs) {
    drainFilter();
    rows.scan(batch, source, firstRow, runs, checkpoint);
  }

  private void drainFilter() {
    filter.ifPresent(PageFilter::drain);
  }

  private Selection.RunConsumer movingBlobsOf(OpenFile source) {
    return new BlobMapping(
        source,
        blob -> {
          checkpoint.run();
          return file.copyBlob(source, blob);
        },
        writer::append);
  }

  private void movePages(StoredLeaf stored, Selection rows) {
    int fanOut = leaf.fanOut();
    long start = 0;
    for (StoredPage page : stored.values().pages()) {
      long end = start + page.rows();
      Selection part = rows.within(start / fanOut, (end + fanOut - 1) / fanOut);
      long live = Math.min(page.rows(), part.liveRows() * fanOut);
      boolean whole =
          part.from() * fanOut <= start
              && part.to() * fanOut >= end
              && part.liveRows() == part.to() - part.from();
      if (live > 0) {
        boolean keeps = policy.keepsEncoding(leaf, page, live);
        if (keeps && whole) {
          drainFilter();
          writer.copy(page);
        } else if (keeps && filter.isPresent()) {
          filter.get().add(page, part, start);
        } else {
          scan(part, page.read(leaf, keeps), start, encode);
        }
        checkpoint.run();
      }
      start = end;
    }
  }
}

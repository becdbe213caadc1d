package io.laketender.format.lance.internal.rewrite;

import io.laketender.core.format.RewriteContext;
import io.laketender.core.storage.Location;
import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.model.FileVersion;
import io.laketender.format.lance.internal.model.RewriteRequest;
import io.laketender.format.lance.internal.model.StoredFragment;
import io.laketender.format.lance.internal.model.WrittenFile;
import io.laketender.format.lance.internal.page.EncoderResources;
import io.laketender.format.lance.internal.read.OpenFragment;
import io.laketender.format.lance.internal.read.Selection;
import io.laketender.format.lance.internal.schema.Leaf;
import io.laketender.format.lance.internal.schema.TableSchema;
import io.laketender.format.lance.internal.write.LeafWriter;
import io.laketender.format.lance.internal.write.NewFile;
import io.laketender.format.lance.internal.write.NewLegacyFile;
import io.laketender.format.lance.internal.write.OutputFile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** One run of a {@link RewriteRequest}. */
public final class Rewrite {
  private final RewriteRequest request;
  private final RewriteContext context;
  private final TableSchema schema;
  private final SourceSummary summary;
  private final PagePolicy policy;
  private final SourceQueue queue;

  /** Rows times leaves, since each leaf goes at its own pace. */
  private final AtomicLong cellsMoved = new AtomicLong();

  private record Moved(long rows, long bytes) {}

  public Rewrite(RewriteRequest request, RewriteContext context) {
    this.request = request;
    this.context = context;
    schema = TableSchema.of(request.schema());
    summary = new SourceSummary(request, schema.leaves(), context);
    policy = new PagePolicy(request, schema.leaves(), summary);
    queue = new SourceQueue(request.sources(), schema.leaves(), policy.copiesAll(), context);
  }

  public List<WrittenFile> run() {
    List<WrittenFile> written = new ArrayList<>();
    long rowsLeft = request.sources().stream().mapToLong(StoredFragment::liveRows).sum();
    while (queue.hasNext()) {
      long files = Math.max(1, rowsLeft / request.targetRows());
      WrittenFile file = writeFile((rowsLeft + files - 1) / files);
      written.add(file);
      rowsLeft -= file.rows();
    }
    return written;
  }

  private WrittenFile writeFile(long maxRows) {
    try (OutputFile file = startFile(request, schema, summary, context)) {
      List<LeafMover> movers =
          schema.leaves().stream()
              .map(
                  leaf ->
                      new LeafMover(
                          new Rows(leaf, request.batching().decodedRows()),
                          file,
                          policy,
                          summary,
                          context.memoryLimit() / 2 / schema.leaves().size(),
                          context))
              .toList();
      long rows = 0;
      long room = request.maxBytesPerFile();
      while (queue.hasNext() && rows < maxRows && room > 0) {
        Moved moved = moveWindow(movers, maxRows - rows, room);
        rows += moved.rows();
        room -= moved.bytes();
        if (room <= 0 || file.size() >= request.maxBytesPerFile()) {
          room = measureRoom(file, movers);
        }
      }
      forEach(movers, LeafMover::finish);
      return file.finish(rows);
    }
  }

  /** A method of its own, so that one window's files are let go before the next is read. */
  private Moved moveWindow(List<LeafMover> movers, long maxRows, long maxBytes) {
    List<SourceQueue.Span> window = queue.take(maxRows, maxBytes);
    long rows = window.stream().mapToLong(span -> span.rows().liveRows()).sum();
    boolean last = !queue.hasNext() || rows >= maxRows;
    forEach(largestFirst(movers, window.get(0).source()), mover -> move(window, mover, last));
    queue.release(window);
    return new Moved(rows, window.stream().mapToLong(SourceQueue.Span::bytes).sum());
  }

  /** The largest leaf takes longest, so it must not wait for a thread. */
  private static List<LeafMover> largestFirst(List<LeafMover> movers, OpenFragment sample) {
    return movers.stream()
        .sorted(Comparator.comparingLong(mover -> -mover.storedBytes(sample)))
        .toList();
  }

  /** Flushing here lets a leaf encode its last page while the others are still copying. */
  private void move(List<SourceQueue.Span> window, LeafMover mover, boolean last) {
    mover.move(window, this::advance);
    if (last) {
      mover.flush();
    }
  }

  private void advance(long cells) {
    int leaves = schema.leaves().size();
    long before = cellsMoved.getAndAdd(cells);
    context.advance((before + cells) / leaves - before / leaves);
  }

  /**
   * Sizes are estimates until rows are encoded. A file closes only once it is really full, or the
   * next plan would take it up again.
   */
  private long measureRoom(OutputFile file, List<LeafMover> movers) {
    forEach(movers, LeafMover::flush);
    long room = request.maxBytesPerFile() - file.size();
    return room <= 0 ? 0 : Math.max(room, request.maxBytesPerFile() / 8);
  }

  /** What takes a leaf's decoded rows. */
  static Selection.RunConsumer encoder(Leaf leaf, LeafWriter writer, SourceSummary summary) {
    return summary.mayOverflowKeys(leaf)
        ? new DictionaryKeyLimit(leaf, writer::append)
        : writer::append;
  }

  static OutputFile startFile(
      RewriteRequest request, TableSchema schema, SourceSummary summary, RewriteContext context) {
    Location location = NewFile.freshLocation(request.folder(), context.fileMark());
    return request.version() == FileVersion.V0_1
        ? new NewLegacyFile(context.store(), location, schema, request.batching().rowsPerGroup())
        : new NewFile(
            context.store(),
            location,
            schema,
            request.version(),
            summary::nullableUniformLayers,
            context.memoryLimit() / 4,
            request.batching().copiedBytes(),
            new EncoderResources(context.workers()::run));
  }

  private void forEach(List<LeafMover> movers, Consumer<LeafMover> step) {
    context
        .workers()
        .run(movers.stream().<Runnable>map(mover -> () -> step.accept(mover)).toList());
  }
}

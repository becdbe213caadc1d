package io.laketender.format.lance.internal.rewrite;

import io.laketender.core.format.RewriteContext;
import io.laketender.core.option.RowOrder;
import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.model.DataFile;
import io.laketender.format.lance.internal.model.RewriteRequest;
import io.laketender.format.lance.internal.model.StoredFragment;
import io.laketender.format.lance.internal.model.WrittenFile;
import io.laketender.format.lance.internal.read.OpenFragment;
import io.laketender.format.lance.internal.read.Selection;
import io.laketender.format.lance.internal.read.StoredLeaf;
import io.laketender.format.lance.internal.schema.Leaf;
import io.laketender.format.lance.internal.schema.TableSchema;
import io.laketender.format.lance.internal.sort.Batch;
import io.laketender.format.lance.internal.sort.KeyColumn;
import io.laketender.format.lance.internal.sort.RowKeys;
import io.laketender.format.lance.internal.sort.RowSort;
import io.laketender.format.lance.internal.write.OutputFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** One run of a {@link RewriteRequest} that puts the rows in another order. */
public final class SortedRewrite {
  private static final int OPEN_SOURCES = 64;

  private final RewriteRequest request;
  private final RewriteContext context;
  private final TableSchema schema;
  private final SourceSummary summary;
  private final RowKeys keys;
  private final boolean clustered;
  private final NavigableMap<Integer, StoredFragment> sourcesByFirstOrdinal = new TreeMap<>();
  private final Map<Integer, OpenFragment> blobSources = new ConcurrentHashMap<>();
  private int rowsLeft;

  /** The rows that come next, from {@link #row} on. */
  private @Nullable Batch batch;

  private int row;

  public SortedRewrite(RewriteRequest request, RowOrder order, RewriteContext context) {
    this.request = request;
    this.context = context;
    schema = TableSchema.of(request.schema());
    summary = new SourceSummary(request, schema.leaves(), context);
    clustered = order.clustered();
    keys =
        new RowKeys(
            KeyColumn.of(request.folder().toString(), schema, order),
            clustered,
            request.sources(),
            context);
    for (StoredFragment source : request.sources()) {
      sourcesByFirstOrdinal.put(rowsLeft, source);
      rowsLeft = Math.toIntExact(rowsLeft + source.liveRows());
    }
  }

  /** Tells {@code ordinals} the place among the sources' live rows of each row that it writes. */
  public List<WrittenFile> run(IntConsumer ordinals) {
    List<WrittenFile> written = new ArrayList<>();
    try (RowSort sort = new RowSort(schema.leaves(), keys, context)) {
      sort.read(request.sources(), source -> ParentCheck.requireAgreement(source, schema.leaves()));
      long[] cuts = clustered && rowsLeft > 0 ? keys.cuts(wantedFiles()) : new long[0];
      for (batch = sort.next(); batch != null; ) {
        long position = batch.prefix(row);
        OptionalLong cut = LongStream.of(cuts).filter(start -> start > position).findFirst();
        long files = Math.max(1, rowsLeft / request.targetRows());
        written.add(
            writeFile(
                sort,
                clustered ? 2 * request.targetRows() : (rowsLeft + files - 1) / files,
                cut,
                ordinals));
      }
    }
    return written;
  }

  /** The same ordinals, found from the keys alone. */
  public void order(IntConsumer ordinals) {
    try (RowSort sort = new RowSort(keys.leaves(), keys, context)) {
      sort.read(request.sources(), source -> {});
      for (Batch next; (next = sort.next()) != null; ) {
        IntStream.range(0, next.count()).map(next::ordinal).forEach(ordinals);
      }
    }
  }

  private double wantedFiles() {
    double bytes =
        request.sources().stream()
            .flatMap(source -> source.files().stream())
            .mapToLong(DataFile::size)
            .sum();
    // A cell may be half as large again as the average, and should still fit one file.
    return Math.max(
        (double) rowsLeft / request.targetRows(), 1.5 * bytes / request.maxBytesPerFile());
  }

  private WrittenFile writeFile(
      RowSort sort, long maxRows, OptionalLong cut, IntConsumer ordinals) {
    try (OutputFile file = Rewrite.startFile(request, schema, summary, context)) {
      List<Selection.RunConsumer> writers =
          schema.leaves().stream()
              .map(leaf -> Rewrite.encoder(leaf, file.writer(leaf), summary))
              .toList();
      long rows = 0;
      while (batch != null && rows < maxRows && file.size() < request.maxBytesPerFile()) {
        Batch current = batch;
        int from = row;
        int to = endBefore(cut, current, (int) Math.min(current.count(), from + maxRows - rows));
        if (to == from) {
          break;
        }
        forEachLeaf(place -> write(current, place, from, to, file, writers.get(place)));
        IntStream.range(from, to).map(current::ordinal).forEach(ordinals);
        context.advance(to - from);
        rows += to - from;
        row = to % current.count();
        batch = row == 0 ? sort.next() : current;
      }
      forEachLeaf(place -> file.writer(schema.leaves().get(place)).finish());
      rowsLeft -= (int) rows;
      return file.finish(rows);
    }
  }

  private int endBefore(OptionalLong cut, Batch rows, int limit) {
    return cut.isEmpty()
        ? limit
        : IntStream.range(row, limit)
            .filter(each -> rows.prefix(each) >= cut.getAsLong())
            .findFirst()
            .orElse(limit);
  }

  private void write(
      Batch rows, int place, int from, int to, OutputFile file, Selection.RunConsumer writer) {
    Rows column = rows.column(place);
    Leaf leaf = column.leaf();
    int fanOut = leaf.fanOut();
    if (!leaf.field().isBlob()) {
      writer.accept(column, from * fanOut, to * fanOut);
      return;
    }
    for (int each = from; each < to; each++) {
      sourceOf(rows.ordinal(each))
          .stored(leaf)
          .map(StoredLeaf::file)
          .<Selection.RunConsumer>map(
              source -> new BlobMapping(source, blob -> file.copyBlob(source, blob), writer))
          .orElse(writer)
          .accept(column, each * fanOut, (each + 1) * fanOut);
      context.advance(0);
    }
  }

  /** Blobs stay in their files until they are copied, so those are opened again. */
  private OpenFragment sourceOf(int ordinal) {
    if (blobSources.size() > OPEN_SOURCES) {
      blobSources.clear();
    }
    Map.Entry<Integer, StoredFragment> source = sourcesByFirstOrdinal.floorEntry(ordinal);
    return blobSources.computeIfAbsent(
        source.getKey(),
        first -> new OpenFragment(source.getValue(), schema.leaves(), context.store()));
  }

  private void forEachLeaf(IntConsumer step) {
    context
        .workers()
        .run(
            IntStream.range(0, schema.leaves().size())
                .<Runnable>mapToObj(place -> () -> step.accept(place))
                .toList());
  }
}

package io.laketender.format.lance.internal.sort;

import io.laketender.core.format.RewriteContext;
import io.laketender.format.lance.internal.column.RowCursor;
import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.column.Runs;
import io.laketender.format.lance.internal.model.StoredFragment;
import io.laketender.format.lance.internal.read.OpenFragment;
import io.laketender.format.lance.internal.read.ReadAhead;
import io.laketender.format.lance.internal.read.Selection;
import io.laketender.format.lance.internal.schema.Leaf;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads the live rows of fragments, with all leaves in step. */
final class LiveRowReader {
  private static final int FIRST_STEP_ROWS = 16;
  private static final int MOST_STEP_ROWS = 1 << 16;

  private final List<Leaf> leaves;
  private final RewriteContext context;
  private final ReadAhead sources;
  private final Consumer<OpenFragment> onOpen;
  private List<RowCursor> cursors = List.of();
  private @Nullable Selection rest;
  private int stepRows = FIRST_STEP_ROWS;

  LiveRowReader(
      List<StoredFragment> fragments,
      List<Leaf> leaves,
      RewriteContext context,
      Consumer<OpenFragment> onOpen) {
    this.leaves = leaves;
    this.context = context;
    this.onOpen = onOpen;
    this.sources =
        ReadAhead.withPages(
            fragments.stream().filter(each -> each.liveRows() > 0).toList(), leaves, context);
  }

  /** Appends about so many bytes of rows to the columns, and returns their number: 0 at the end. */
  int read(List<Rows> columns, long bytes) {
    context.advance(0);
    if (rest == null || rest.liveRows() == 0) {
      if (!sources.hasNext()) {
        return 0;
      }
      OpenFragment source = sources.next();
      onOpen.accept(source);
      cursors = leaves.stream().map(leaf -> new RowCursor(leaf, source.read(leaf))).toList();
      rest = source.select(0, source.fragment().rows());
    }
    Selection step = rest.first(stepRows);
    rest = rest.within(step.to(), Long.MAX_VALUE);
    Runs live = step.runsIn(step.from(), (int) (step.to() - step.from()));
    long before = footprint(columns);
    context
        .workers()
        .run(
            IntStream.range(0, leaves.size())
                .<Runnable>mapToObj(
                    place -> () -> copy(cursors.get(place), live, columns.get(place)))
                .toList());
    long fitting = bytes * live.rows() / Math.max(1, footprint(columns) - before);
    stepRows = (int) Math.max(1, Math.min(fitting, Math.min(4L * stepRows, MOST_STEP_ROWS)));
    return live.rows();
  }

  private static void copy(RowCursor cursor, Runs live, Rows out) {
    long fanOut = out.leaf().fanOut();
    for (int run = 0, done = 0; run < live.count(); done = live.to(run++)) {
      cursor.advance((live.from(run) - done) * fanOut, null);
      cursor.advance((live.to(run) - live.from(run)) * fanOut, out);
    }
  }

  private static long footprint(List<Rows> columns) {
    return columns.stream().mapToLong(Rows::footprint).sum();
  }
}

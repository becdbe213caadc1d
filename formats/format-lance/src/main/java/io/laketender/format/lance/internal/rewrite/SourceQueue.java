package io.laketender.format.lance.internal.rewrite;

import io.laketender.core.format.RewriteContext;
import io.laketender.format.lance.internal.model.StoredFragment;
import io.laketender.format.lance.internal.read.OpenFragment;
import io.laketender.format.lance.internal.read.ReadAhead;
import io.laketender.format.lance.internal.read.Selection;
import io.laketender.format.lance.internal.schema.Leaf;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hands out the sources' live rows in order, in windows as large as memory allows. */
final class SourceQueue {

  private final ReadAhead sources;
  private final List<Leaf> leaves;
  private final boolean keepWhole;
  private @Nullable Span rest;

  /** Some rows of one source. */
  record Span(OpenFragment source, Selection rows) {
    /** The stored size of these rows, by the average of their fragment. */
    long bytes() {
      return (long) Math.ceil(bytesPerRow() * rows.liveRows());
    }

    double bytesPerRow() {
      return (double) source.bytes() / Math.max(1, source.fragment().rows());
    }
  }

  /** With {@code keepWhole}, a source is never split, even if that passes a limit. */
  SourceQueue(
      List<StoredFragment> fragments,
      List<Leaf> leaves,
      boolean keepWhole,
      RewriteContext context) {
    this.leaves = leaves;
    this.keepWhole = keepWhole;
    sources =
        ReadAhead.withPages(
            fragments.stream().filter(fragment -> fragment.liveRows() != 0).toList(),
            leaves,
            context);
  }

  boolean hasNext() {
    return rest != null || sources.hasNext();
  }

  /** The next rows: at least one, at most {@code maxRows}, and about {@code maxBytes} at most. */
  List<Span> take(long maxRows, long maxBytes) {
    List<Span> window = new ArrayList<>();
    long rows = 0;
    long bytes = 0;
    long memory = 0;
    do {
      Span whole = rest != null ? rest : open();
      long allowed =
          Math.min(maxRows - rows, (long) Math.ceil((maxBytes - bytes) / whole.bytesPerRow()));
      Span span =
          keepWhole ? whole : new Span(whole.source(), whole.rows().first(Math.max(1, allowed)));
      Selection after = whole.rows().within(span.rows().to(), Long.MAX_VALUE);
      rest = after.liveRows() > 0 ? new Span(whole.source(), after) : null;
      window.add(span);
      rows += span.rows().liveRows();
      bytes += span.bytes();
      memory += sources.memoryOf(span.source().fragment());
    } while (hasNext() && rows < maxRows && bytes < maxBytes && memory < sources.budget());
    return window;
  }

  /** Lets go of the sources that a window has finished, once it is moved. */
  void release(List<Span> window) {
    window.stream()
        .map(Span::source)
        .filter(source -> rest == null || !rest.source().equals(source))
        .forEach(OpenFragment::releasePages);
  }

  private Span open() {
    OpenFragment source = sources.next();
    ParentCheck.requireAgreement(source, leaves);
    return new Span(source, source.select(0, source.fragment().rows()));
  }
}

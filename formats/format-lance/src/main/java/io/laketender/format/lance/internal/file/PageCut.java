package io.laketender.format.lance.internal.file;

import io.laketender.format.lance.internal.column.Runs;
import io.laketender.format.lance.internal.proto.FullZipLayout;
import io.laketender.format.lance.internal.proto.PageRecord;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Some rows of a page of {@link EvenRows}. Their bytes make a page as they are, so nothing is
 * decoded.
 */
public final class PageCut {
  /** Each run costs the store a read. */
  private static final long MIN_RUN_BYTES = 4 << 10;

  private final StoredPage page;
  private final FullZipLayout layout;
  private final Runs kept;

  private PageCut(StoredPage page, FullZipLayout layout, Runs kept) {
    this.page = page;
    this.layout = layout;
    this.kept = kept;
  }

  /** The cut, if the page allows one and it beats decoding, which it never does over a network. */
  public static Optional<PageCut> of(StoredPage page, Supplier<Runs> kept) {
    if (!page.file().version().isStructural() || !page.file().location().isLocal()) {
      return Optional.empty();
    }
    return Optional.of(page.layout().getFullZip())
        .filter(layout -> EvenRows.areIn(page.record(), layout))
        .map(layout -> new PageCut(page, layout, kept.get()))
        .filter(cut -> cut.bytes() >= MIN_RUN_BYTES * cut.kept.count());
  }

  long bytes() {
    return kept.rows() * EvenRows.rowBytes(layout);
  }

  /** Tells {@code ranges} where each run of kept rows lies in the page's file. */
  void forEachRange(RangeConsumer ranges) {
    long rowBytes = EvenRows.rowBytes(layout);
    for (int run = 0; run < kept.count(); run++) {
      ranges.accept(
          page.record().getBufferPositions(0) + kept.from(run) * rowBytes,
          (kept.to(run) - kept.from(run)) * rowBytes);
    }
  }

  interface RangeConsumer {
    void accept(long position, long length);
  }

  FileBytes source() {
    return page.file().bytes();
  }

  /** The new page's record, once its bytes begin at {@code position}. */
  PageRecord.Builder recordAt(long position) {
    return EvenRows.page(layout, kept.rows(), position);
  }
}

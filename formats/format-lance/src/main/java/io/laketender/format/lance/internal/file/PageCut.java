package io.laketender.format.lance.internal.file;

import io.laketender.format.lance.internal.bytes.Bytes;
import io.laketender.format.lance.internal.column.Runs;
import io.laketender.format.lance.internal.page.EncodingMessages;
import io.laketender.format.lance.internal.proto.Codec;
import io.laketender.format.lance.internal.proto.FullZipLayout;
import io.laketender.format.lance.internal.proto.PageLayout;
import io.laketender.format.lance.internal.proto.PageRecord;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Some rows of a page whose rows lie side by side and are all one size, as vectors are. Their bytes
 * make a page as they are, so nothing is decoded.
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
        .filter(layout -> hasEvenRows(page, layout))
        .map(layout -> new PageCut(page, layout, kept.get()))
        .filter(cut -> cut.bytes() >= MIN_RUN_BYTES * cut.kept.count());
  }

  long bytes() {
    return kept.rows() * rowBytes(layout);
  }

  /** Tells {@code ranges} where each run of kept rows lies in the page's file. */
  void forEachRange(RangeConsumer ranges) {
    long rowBytes = rowBytes(layout);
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
    FullZipLayout.Builder shorter =
        layout.toBuilder().setLevelCount(kept.rows()).setValueCount(kept.rows());
    return PageRecord.newBuilder()
        .setRows(kept.rows())
        .setEncoding(
            EncodingMessages.slot(
                EncodingMessages.of(PageLayout.newBuilder().setFullZip(shorter).build())))
        .addBufferPositions(position)
        .addBufferSizes(bytes());
  }

  private static boolean hasEvenRows(StoredPage page, FullZipLayout layout) {
    return layout.hasValueBits()
        && layout.getValueBits() % Byte.SIZE == 0
        && layout.getRepetitionBits() == 0
        && isPlain(layout.getValues())
        && layout.getLevelCount() == page.rows()
        && layout.getValueCount() == page.rows()
        && page.record().getBufferSizesCount() == 1
        && page.bytes() == page.rows() * rowBytes(layout);
  }

  private static boolean isPlain(Codec codec) {
    return codec.hasFixedList()
        ? isPlain(codec.getFixedList().getItems())
        : codec.hasFlat() && !codec.getFlat().hasCompressor();
  }

  private static long rowBytes(FullZipLayout layout) {
    return (long) Bytes.widthFor(layout.getDefinitionBits()) + layout.getValueBits() / Byte.SIZE;
  }
}

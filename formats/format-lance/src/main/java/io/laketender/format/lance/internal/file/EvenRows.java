package io.laketender.format.lance.internal.file;

import io.laketender.format.lance.internal.bytes.Bytes;
import io.laketender.format.lance.internal.page.EncodingMessages;
import io.laketender.format.lance.internal.proto.Codec;
import io.laketender.format.lance.internal.proto.FullZipLayout;
import io.laketender.format.lance.internal.proto.PageLayout;
import io.laketender.format.lance.internal.proto.PageRecord;
import java.util.Optional;

/** Pages whose rows lie side by side and are all one size, as vectors are. */
final class EvenRows {
  /** About what Lance's own pages of vectors take. */
  private static final long LARGEST_JOINED = 32 << 20;

  private EvenRows() {}

  static boolean areIn(PageRecord page, FullZipLayout layout) {
    return layout.hasValueBits()
        && layout.getValueBits() % Byte.SIZE == 0
        && layout.getRepetitionBits() == 0
        && isPlain(layout.getValues())
        && layout.getLevelCount() == page.getRows()
        && layout.getValueCount() == page.getRows()
        && page.getBufferSizesCount() == 1
        && page.getBufferSizes(0) == page.getRows() * rowBytes(layout);
  }

  static long rowBytes(FullZipLayout layout) {
    return (long) Bytes.widthFor(layout.getDefinitionBits()) + layout.getValueBits() / Byte.SIZE;
  }

  /** A page of so many rows of this layout, which begin at {@code position}. */
  static PageRecord.Builder page(FullZipLayout layout, int rows, long position) {
    return PageRecord.newBuilder()
        .setRows(rows)
        .setEncoding(
            EncodingMessages.slot(
                EncodingMessages.of(
                    PageLayout.newBuilder().setFullZip(counting(layout, rows)).build())))
        .addBufferPositions(position)
        .addBufferSizes(rows * rowBytes(layout));
  }

  /** One page in place of two that are alike and adjoin, which saves each reader a request. */
  static Optional<PageRecord.Builder> joined(PageRecord first, PageRecord second) {
    if (!adjoin(first, second)) {
      return Optional.empty();
    }
    FullZipLayout layout = EncodingMessages.layout(first).getFullZip();
    FullZipLayout next = EncodingMessages.layout(second).getFullZip();
    return areIn(first, layout)
            && areIn(second, next)
            && counting(layout, 0).equals(counting(next, 0))
        ? Optional.of(
            page(
                    layout,
                    Math.toIntExact(first.getRows() + second.getRows()),
                    first.getBufferPositions(0))
                .setFirstRow(first.getFirstRow()))
        : Optional.empty();
  }

  private static boolean adjoin(PageRecord first, PageRecord second) {
    return first.getBufferSizesCount() == 1
        && second.getBufferSizesCount() == 1
        && first.getBufferPositions(0) + first.getBufferSizes(0) == second.getBufferPositions(0)
        && first.getBufferSizes(0) + second.getBufferSizes(0) <= LARGEST_JOINED;
  }

  private static FullZipLayout counting(FullZipLayout layout, int rows) {
    return layout.toBuilder().setLevelCount(rows).setValueCount(rows).build();
  }

  private static boolean isPlain(Codec codec) {
    return codec.hasFixedList()
        ? isPlain(codec.getFixedList().getItems())
        : codec.hasFlat() && !codec.getFlat().hasCompressor();
  }
}

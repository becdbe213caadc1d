package io.laketender.format.lance.internal.file;

import io.laketender.format.lance.internal.bytes.Slice;
import io.laketender.format.lance.internal.codec.Compression;
import io.laketender.format.lance.internal.column.RowSource;
import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.proto.ArrayEncoding;
import io.laketender.format.lance.internal.proto.Codec;
import io.laketender.format.lance.internal.proto.MiniBlockLayout;
import io.laketender.format.lance.internal.proto.PageLayout;
import io.laketender.format.lance.internal.proto.PageRecord;
import io.laketender.format.lance.internal.schema.Leaf;
import java.util.stream.Stream;

/**
 * Decompresses what a page holds under zstd or lz4, before the page is copied. Lance files have no
 * checksums, so this is the only damage that shows without decoding. Once it is in a new file,
 * restoring the damaged one no longer mends the table. Other pages are not read.
 */
public final class CompressionCheck {
  private static final int DICTIONARY_BUFFER = 2;

  private CompressionCheck() {}

  /** Throws, naming the page's file, unless the page of this leaf decompresses. */
  public static void require(StoredPage page, Leaf leaf) {
    if (page.file().version().isStructural()) {
      requireStructural(page, leaf);
    } else {
      flatParts(page.arrayEncoding()).forEach(flat -> requireFlat(page, flat));
    }
  }

  private static void requireStructural(StoredPage page, Leaf leaf) {
    PageLayout layout = page.layout();
    Codec dictionary = layout.getMiniBlock().getDictionary();
    if (rowCodecs(layout).anyMatch(CompressionCheck::isCompressed)) {
      // Chunks and values are compressed one by one, and only a reader finds where each begins.
      RowSource source = page.read(leaf, true);
      Rows batch = new Rows(leaf);
      while (source.next(batch)) {
        batch.clear();
      }
    } else if (dictionary.hasCompressed()) {
      int scheme = dictionary.getCompressed().getCompressor().getScheme();
      page.file()
          .reading(() -> Compression.numbered(scheme).decompress(buffer(page, DICTIONARY_BUFFER)));
    }
  }

  private static Stream<Codec> rowCodecs(PageLayout layout) {
    MiniBlockLayout chunks = layout.getMiniBlock();
    return Stream.of(
        chunks.getRepetition(),
        chunks.getDefinition(),
        chunks.getValues(),
        layout.getConstant().getRepetition(),
        layout.getConstant().getDefinition(),
        layout.getFullZip().getValues());
  }

  private static boolean isCompressed(Codec codec) {
    return switch (codec.getKindCase()) {
      case COMPRESSED -> true;
      case FSST -> isCompressed(codec.getFsst().getCodes());
      case PACKED -> isCompressed(codec.getPacked().getRows());
      case VARIABLE_PACKED ->
          codec.getVariablePacked().getMembersList().stream()
              .anyMatch(member -> isCompressed(member.getValues()));
      default -> false;
    };
  }

  private static void requireFlat(StoredPage page, ArrayEncoding.Flat flat) {
    Compression.named(flat.getCompression().getScheme())
        .ifPresent(
            scheme ->
                page.file()
                    .reading(() -> scheme.decompress(buffer(page, flat.getBuffer().getIndex()))));
  }

  /** In file version 2.0 only a flat encoding can be compressed, and then as a whole buffer. */
  private static Stream<ArrayEncoding.Flat> flatParts(ArrayEncoding encoding) {
    return encoding.hasFlat()
        ? Stream.of(encoding.getFlat())
        : children(encoding).flatMap(CompressionCheck::flatParts);
  }

  private static Stream<ArrayEncoding> children(ArrayEncoding encoding) {
    ArrayEncoding.Nullable nullable = encoding.getNullable();
    return switch (encoding.getKindCase()) {
      case NULLABLE ->
          Stream.of(
              nullable.getNone().getValues(),
              nullable.getSome().getValidity(),
              nullable.getSome().getValues());
      case FIXED_LIST -> Stream.of(encoding.getFixedList().getItems());
      case LIST_ENDS -> Stream.of(encoding.getListEnds().getEnds());
      case BINARY -> Stream.of(encoding.getBinary().getEnds(), encoding.getBinary().getBytes());
      case DICTIONARY ->
          Stream.of(encoding.getDictionary().getKeys(), encoding.getDictionary().getEntries());
      case FSST -> Stream.of(encoding.getFsst().getCodes());
      case FIXED_BINARY -> Stream.of(encoding.getFixedBinary().getBytes());
      default -> Stream.empty();
    };
  }

  private static Slice buffer(StoredPage page, int index) {
    PageRecord record = page.record();
    return page.file().bytes().read(record.getBufferPositions(index), record.getBufferSizes(index));
  }
}

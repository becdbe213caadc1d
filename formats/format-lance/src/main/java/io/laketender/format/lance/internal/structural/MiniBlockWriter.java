package io.laketender.format.lance.internal.structural;

import io.laketender.format.lance.internal.bytes.Bytes;
import io.laketender.format.lance.internal.bytes.Sink;
import io.laketender.format.lance.internal.bytes.Slice;
import io.laketender.format.lance.internal.codec.Compression;
import io.laketender.format.lance.internal.codec.EncodingHints;
import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.column.Values;
import io.laketender.format.lance.internal.model.FileVersion;
import io.laketender.format.lance.internal.page.EncodedPage;
import io.laketender.format.lance.internal.page.EncoderResources;
import io.laketender.format.lance.internal.page.EncodingMessages;
import io.laketender.format.lance.internal.proto.Codec;
import io.laketender.format.lance.internal.proto.MiniBlockLayout;
import io.laketender.format.lance.internal.proto.PageLayout;
import io.laketender.format.lance.internal.schema.ValueShape;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes one mini-block page.
 *
 * @see <a href="https://lance.org/format/file/encoding/#mini-block-page-layout">Mini-block
 *     layout</a>
 */
final class MiniBlockWriter {
  private static final int MAX_ENTRIES = 0xFFFF;

  private final Rows rows;
  private final PageLevels levels;
  private final ChunkEncoder encoder;
  private final FileVersion version;
  private final LevelEncoder repetition;
  private final LevelEncoder definition;
  private final List<Sink> valueBuffers;
  private final int sizeWidth;
  private final Sink table = new Sink();
  private final Sink chunks;
  private final Sink rowIndex = new Sink();

  /** The page is put together in a buffer from {@code lease}. */
  MiniBlockWriter(
      Rows rows,
      PageLevels levels,
      ChunkChoice choice,
      FileVersion version,
      EncoderResources.Lease lease) {
    this.rows = rows;
    this.levels = levels;
    this.version = version;
    encoder = choice.encoder();
    repetition = new LevelEncoder(levels.repetitionOf(rows), version);
    definition = new LevelEncoder(levels.definitionOf(rows), version);
    valueBuffers = Stream.generate(Sink::new).limit(encoder.buffers()).toList();
    sizeWidth = version == FileVersion.V2_1 ? 2 : 4;
    chunks = lease.borrow(choice.bytes() + choice.bytes() / 32);
  }

  /**
   * The page, or empty if a chunk would overflow its size fields. With a dictionary, the encoder's
   * values are keys.
   */
  Optional<EncodedPage> write(@Nullable Values dictionary) {
    int total = rows.values().count();
    int entry = 0;
    for (int from = 0; from < total; ) {
      int to = Math.min(total, from + encoder.chunkSize(from));
      int endEntry = to == total ? rows.entries() : entryAfter(entry, to - from);
      if (endEntry - entry > MAX_ENTRIES || !writeChunk(entry, endEntry, from, to)) {
        return Optional.empty();
      }
      indexRows(entry, endEntry);
      entry = endEntry;
      from = to;
    }
    return Optional.of(page(dictionary));
  }

  /** A chunk's entries run through its last value; empty lists after that open the next chunk. */
  private int entryAfter(int firstEntry, int values) {
    if (!rows.leaf().hasLists()) {
      return firstEntry + values;
    }
    int entry = firstEntry;
    for (int left = values; left > 0; entry++) {
      left -= rows.leaf().hasSlot(rows.definition().get(entry)) ? 1 : 0;
    }
    return entry;
  }

  private boolean writeChunk(int entry, int endEntry, int from, int to) {
    List<Slice> parts = new ArrayList<>();
    if (repetition.isPresent()) {
      parts.add(repetition.encode(entry, endEntry));
    }
    if (definition.isPresent()) {
      parts.add(definition.encode(entry, endEntry));
    }
    int start = chunks.size();
    chunks.writeInteger(2, parts.isEmpty() ? 0 : endEntry - entry);
    for (Slice part : parts) {
      if (part.remaining() > 0xFFFF) {
        return false;
      }
      chunks.writeInteger(2, part.remaining());
    }
    valueBuffers.forEach(buffer -> buffer.resize(0));
    encoder.write(from, to, valueBuffers);
    for (Sink buffer : valueBuffers) {
      chunks.writeInteger(sizeWidth, buffer.size());
      parts.add(buffer.slice());
    }
    chunks.padTo(8);
    for (Slice part : parts) {
      chunks.write(part);
      chunks.padTo(8);
    }
    long word =
        ((chunks.size() - start) / 8 - 1L) << 4
            | (to == rows.values().count() ? 0 : Integer.numberOfTrailingZeros(to - from));
    table.writeInteger(sizeWidth, word);
    return Bytes.bitsOf(word) <= 8 * sizeWidth;
  }

  /**
   * For each chunk: the rows that end in it, and its entries that belong to a row that does not.
   */
  private void indexRows(int entry, int endEntry) {
    if (!rows.leaf().hasLists()) {
      return;
    }
    int ended = 0;
    int lastEnd = entry;
    for (int next = entry + 1; next <= endEntry; next++) {
      if (next == rows.entries() || rows.repetition().get(next) == rows.leaf().listsFrom(0)) {
        ended++;
        lastEnd = next;
      }
    }
    rowIndex.writeInteger(8, ended);
    rowIndex.writeInteger(8, endEntry - lastEnd);
  }

  private EncodedPage page(@Nullable Values dictionary) {
    MiniBlockLayout.Builder layout =
        MiniBlockLayout.newBuilder()
            .setValues(encoder.codec())
            .addAllLayers(levels.kinds())
            .setBuffersPerChunk(encoder.buffers())
            .setValueCount(rows.values().count())
            .setWideSizes(sizeWidth == 4);
    repetition.codec().ifPresent(layout::setRepetition);
    definition.codec().ifPresent(layout::setDefinition);
    List<Slice> buffers = new ArrayList<>(List.of(table.slice(), chunks.slice()));
    if (dictionary != null) {
      buffers.add(dictionaryBlock(dictionary, layout));
    }
    if (repetition.isPresent()) {
      layout.setRowIndexDepth(1);
      buffers.add(rowIndex.slice());
    }
    return new EncodedPage(
        rows.count(),
        EncodingMessages.of(PageLayout.newBuilder().setMiniBlock(layout).build()),
        buffers);
  }

  private Slice dictionaryBlock(Values dictionary, MiniBlockLayout.Builder layout) {
    int width = dictionary.shape().lengthBytes();
    Sink block = new Sink();
    Codec codec = width > 0 ? Codecs.variable(width) : Codecs.flat(dictionary.shape().itemBits());
    if (width > 0) {
      block.writeInteger(width, 8L * width);
      block.writeInteger(width, (dictionary.count() + 3L) * width);
      dictionary.writeOffsets(0, dictionary.count(), width, 0, block);
      block.write(dictionary.data().slice());
    } else {
      new FixedLayout(dictionary).write(0, dictionary.count(), buffer -> block);
    }
    layout.setDictionarySize(dictionary.count()).setDictionary(codec);
    Optional<Compression> compression =
        new EncodingHints(rows.leaf().field()).dictionaryCompression();
    if (version == FileVersion.V2_1
        || compression.isEmpty()
        || dictionary.shape().kind() == ValueShape.Kind.BOOLEAN) {
      return block.slice();
    }
    Sink compressed = new Sink();
    compression.get().compress(block.slice(), 0, compressed);
    layout.setDictionary(Codecs.compressed(compression.get(), codec));
    return compressed.slice();
  }
}

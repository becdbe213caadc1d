package io.laketender.format.lance.internal.structural;

import io.laketender.format.lance.internal.bytes.MalformedException;
import io.laketender.format.lance.internal.bytes.Slice;
import io.laketender.format.lance.internal.column.RowSource;
import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.column.SymbolTable;
import io.laketender.format.lance.internal.column.Values;
import io.laketender.format.lance.internal.page.PageBuffers;
import io.laketender.format.lance.internal.proto.Codec;
import io.laketender.format.lance.internal.proto.MiniBlockLayout;
import io.laketender.format.lance.internal.schema.Leaf;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads a mini-block page, whose buffers are a table of chunks, the chunks, and perhaps a
 * dictionary.
 *
 * @see <a href="https://lance.org/format/file/encoding/#mini-block-page-layout">Mini-block
 *     layout</a>
 */
final class MiniBlockReader implements RowSource {
  private final MiniBlockLayout layout;
  private final PageLevels levels;
  private final PageBuffers buffers;
  private final int sizeWidth;
  private final Slice chunkTable;
  private final Values repetition = Values.integers(2);
  private final Values definition = Values.integers(2);
  private final Codec codec;
  private final @Nullable SymbolTable symbols;
  private final boolean keepCodes;

  /** Keys or FSST codes, on their way to becoming values. */
  private final Values scratch;

  private final Values dictionary;
  private long valuesLeft;
  private long position;

  MiniBlockReader(Leaf leaf, MiniBlockLayout layout, PageBuffers buffers, boolean keepCodes) {
    this.layout = layout;
    this.buffers = buffers;
    this.keepCodes = keepCodes;
    levels = new PageLevels(leaf, layout.getLayersList());
    sizeWidth = layout.getWideSizes() ? 4 : 2;
    chunkTable = buffers.read(0);
    valuesLeft = layout.getValueCount();
    Codec stored = layout.getValues();
    symbols =
        stored.hasFsst() ? SymbolTable.parse(stored.getFsst().getSymbols()).orElse(null) : null;
    codec = stored.hasFsst() ? stored.getFsst().getCodes() : stored;
    dictionary = new Values(leaf.shape());
    scratch =
        layout.hasDictionary()
            ? Values.integers(ChunkDecoder.integerWidth(codec))
            : new Values(leaf.shape());
    if (layout.hasDictionary()) {
      ChunkDecoder.decodeBlock(
          layout.getDictionary(),
          buffers.read(2),
          MalformedException.size(layout.getDictionarySize()),
          dictionary);
    }
  }

  @Override
  public boolean next(Rows out) {
    // Rows with lists run across chunks, so such a page is one batch.
    while (chunkTable.remaining() > 0 && (layout.hasRepetition() || !out.isFullBatch())) {
      long word = chunkTable.read(sizeWidth);
      long size = ((word >>> 4) + 1) * 8;
      int count =
          MalformedException.size(chunkTable.remaining() == 0 ? valuesLeft : 1L << (word & 0xF));
      readChunk(buffers.read(1, position, size), count, out);
      position += size;
      valuesLeft -= count;
    }
    return out.entries() > 0;
  }

  private void readChunk(Slice chunk, int count, Rows out) {
    int start = chunk.position();
    int entries = (int) chunk.read(2);
    List<Long> sizes = new ArrayList<>();
    if (layout.hasRepetition()) {
      sizes.add(chunk.read(2));
    }
    if (layout.hasDefinition()) {
      sizes.add(chunk.read(2));
    }
    for (long i = 0; i < layout.getBuffersPerChunk(); i++) {
      sizes.add(chunk.read(sizeWidth));
    }
    Iterator<Long> nextSize = sizes.iterator();
    Supplier<Slice> parts =
        () -> {
          MalformedException.require(nextSize.hasNext(), "a chunk has too few buffers");
          chunk.consume((start - chunk.position()) & 7);
          return chunk.take(nextSize.next());
        };
    readLevels(parts, entries, count, out);
    readValues(parts, count, out.values());
  }

  private void readLevels(Supplier<Slice> parts, int entries, int count, Rows out) {
    if (!layout.hasRepetition() && !layout.hasDefinition()) {
      out.addEntries(count);
      return;
    }
    repetition.clear();
    definition.clear();
    if (layout.hasRepetition()) {
      ChunkDecoder.decodeBlock(layout.getRepetition(), parts.get(), entries, repetition);
    }
    if (layout.hasDefinition()) {
      ChunkDecoder.decodeBlock(layout.getDefinition(), parts.get(), entries, definition);
    }
    levels.addEntries(repetition, definition, out);
  }

  private void readValues(Supplier<Slice> parts, int count, Values out) {
    scratch.clear();
    if (layout.hasDictionary()) {
      ChunkDecoder.decode(codec, parts, count, scratch);
      out.appendEach(dictionary, scratch);
    } else if (symbols != null && !keepCodes) {
      ChunkDecoder.decode(codec, parts, count, scratch);
      symbols.expand(scratch, out);
    } else {
      ChunkDecoder.decode(codec, parts, count, out);
      out.codedWith(symbols);
    }
  }
}

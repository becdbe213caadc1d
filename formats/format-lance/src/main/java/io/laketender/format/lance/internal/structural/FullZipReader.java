package io.laketender.format.lance.internal.structural;

import io.laketender.core.UnsupportedTableException;
import io.laketender.format.lance.internal.bytes.Bytes;
import io.laketender.format.lance.internal.bytes.MalformedException;
import io.laketender.format.lance.internal.bytes.Slice;
import io.laketender.format.lance.internal.column.PackedRows;
import io.laketender.format.lance.internal.column.RowSource;
import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.column.SymbolTable;
import io.laketender.format.lance.internal.column.Values;
import io.laketender.format.lance.internal.page.EncodingMessages;
import io.laketender.format.lance.internal.page.PageBuffers;
import io.laketender.format.lance.internal.proto.Codec;
import io.laketender.format.lance.internal.proto.FullZipLayout;
import io.laketender.format.lance.internal.schema.Leaf;
import io.laketender.format.lance.internal.schema.ValueShape;
import java.util.List;
import java.util.function.IntToLongFunction;

/**
 * Reads a full-zip page: each entry is a word of levels and then its value, and an index tells
 * where rows begin unless all are one size.
 *
 * @see <a href="https://lance.org/format/file/encoding/#full-zip-page-layout">Full-zip layout</a>
 */
final class FullZipReader {
  private final FullZipLayout layout;
  private final PageLevels levels;
  private final PageBuffers buffers;
  private final boolean keepCodes;
  private final int controlBytes;

  private FullZipReader(Leaf leaf, FullZipLayout layout, PageBuffers buffers, boolean keepCodes) {
    this.layout = layout;
    this.buffers = buffers;
    this.keepCodes = keepCodes;
    levels = new PageLevels(leaf, layout.getLayersList());
    controlBytes = Bytes.widthFor(layout.getRepetitionBits() + layout.getDefinitionBits());
  }

  static RowSource open(
      Leaf leaf, FullZipLayout layout, PageBuffers buffers, long rows, boolean keepCodes) {
    FullZipReader reader = new FullZipReader(leaf, layout, buffers, keepCodes);
    IntToLongFunction rowStart = reader.rowStarts(rows);
    int batchRows =
        (int)
            Math.max(
                1,
                Math.min(
                    RowSource.batchRows(leaf, 0),
                    rows * RowSource.BATCH_BYTES / Math.max(1, buffers.size(0))));
    return RowSource.inBatches(
        rows,
        batchRows,
        (first, count, out) -> {
          long start = rowStart.applyAsLong((int) first);
          Slice zipped = buffers.read(0, start, rowStart.applyAsLong((int) first + count) - start);
          if (layout.hasValueBits()) {
            reader.readFixed(zipped, count, out);
          } else {
            reader.readVariable(zipped, out);
          }
        });
  }

  private IntToLongFunction rowStarts(long rows) {
    if (layout.hasValueBits() && layout.getRepetitionBits() == 0) {
      long stride = (long) controlBytes + layout.getValueBits() / 8;
      return row -> row * stride;
    }
    Slice index = buffers.read(1);
    int width = index.remaining() / MalformedException.size(rows + 1);
    return row -> index.range((long) row * width, width).read(width);
  }

  private void readFixed(Slice zipped, int rows, Rows out) {
    Values values = out.values();
    int width = layout.getValueBits() / 8;
    if (controlBytes == 0 && !hasItemValidity(layout.getValues())) {
      ChunkDecoder.decode(layout.getValues(), () -> zipped, rows, values);
      out.addEntries(rows);
      return;
    }
    MalformedException.require(controlBytes + width > 0, "a page has entries of no size");
    while (zipped.remaining() > 0) {
      if (out.leaf().hasSlot(readLevels(zipped, out))) {
        Slice value = zipped.take(width);
        ChunkDecoder.decode(layout.getValues(), () -> value, 1, values);
      }
    }
  }

  private void readVariable(Slice zipped, Rows out) {
    Values stored = new Values(out.leaf().shape());
    int lengthWidth = layout.getLengthBits() / 8;
    MalformedException.require(lengthWidth > 0, "a page has entries of no size");
    while (zipped.remaining() > 0) {
      int definition = readLevels(zipped, out);
      if (definition == 0) {
        stored.add(zipped.take(zipped.read(lengthWidth)));
      } else if (out.leaf().hasSlot(definition)) {
        stored.addBlanks(1);
      }
    }
    Codec codec = layout.getValues();
    if (keepCodes && codec.hasFsst()) {
      out.values().codedWith(SymbolTable.parse(codec.getFsst().getSymbols()).orElse(null));
      codec = codec.getFsst().getCodes();
    }
    decodeEach(codec, stored, out.values());
  }

  private int readLevels(Slice zipped, Rows out) {
    long control = zipped.read(controlBytes);
    return levels.addEntry(
        control >>> layout.getDefinitionBits(),
        control & ((1L << layout.getDefinitionBits()) - 1),
        out);
  }

  private void decodeEach(Codec codec, Values stored, Values out) {
    switch (codec.getKindCase()) {
      case VARIABLE -> out.append(stored, 0, stored.count());
      case FSST -> SymbolTable.expand(codec.getFsst().getSymbols(), stored, out);
      case COMPRESSED -> {
        for (int i = 0; i < stored.count(); i++) {
          ChunkDecoder.compressionOf(codec.getCompressed())
              .decompress(stored.slice(i, i + 1), out.data());
          out.addEndingAt(out.data().size());
        }
      }
      case VARIABLE_PACKED ->
          decodeMembers(codec.getVariablePacked().getMembersList(), stored, out);
      default -> throw EncodingMessages.unknown("codec", codec);
    }
  }

  private void decodeMembers(List<Codec.VariablePacked.Member> members, Values stored, Values out) {
    List<ValueShape> storedShapes = members.stream().map(FullZipReader::storedShape).toList();
    List<Values> parts = PackedRows.split(stored, storedShapes);
    List<Values> decoded = out.shape().members().stream().map(Values::new).toList();
    MalformedException.require(
        parts.size() == decoded.size(), "a packed struct has the wrong members");
    for (int i = 0; i < parts.size(); i++) {
      Values part = parts.get(i);
      Codec codec = members.get(i).getValues();
      if (hasItemValidity(codec)) {
        throw new UnsupportedTableException("null list items in a packed struct are not supported");
      }
      if (part.shape().isVariable()) {
        decodeEach(codec, part, decoded.get(i));
      } else {
        ChunkDecoder.decode(codec, () -> part.data().slice(), part.count(), decoded.get(i));
      }
    }
    PackedRows.join(decoded, out);
  }

  private static ValueShape storedShape(Codec.VariablePacked.Member member) {
    return member.hasLengthBits()
        ? ValueShape.variable(
            ValueShape.Kind.BINARY, MalformedException.size(member.getLengthBits()) / 8)
        : ValueShape.fixed(MalformedException.size(member.getValueBits()) / 8);
  }

  private static boolean hasItemValidity(Codec codec) {
    return codec.hasFixedList()
        && (codec.getFixedList().getHasValidity()
            || hasItemValidity(codec.getFixedList().getItems()));
  }
}

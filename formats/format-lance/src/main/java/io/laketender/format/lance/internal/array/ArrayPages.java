package io.laketender.format.lance.internal.array;

import io.laketender.core.UnsupportedTableException;
import io.laketender.format.lance.internal.bytes.Bitmaps;
import io.laketender.format.lance.internal.bytes.MalformedException;
import io.laketender.format.lance.internal.bytes.Slice;
import io.laketender.format.lance.internal.codec.BitPacker;
import io.laketender.format.lance.internal.codec.Compression;
import io.laketender.format.lance.internal.column.Flags;
import io.laketender.format.lance.internal.column.RowSource;
import io.laketender.format.lance.internal.column.SymbolTable;
import io.laketender.format.lance.internal.column.Values;
import io.laketender.format.lance.internal.page.EncodingMessages;
import io.laketender.format.lance.internal.page.PageBuffers;
import io.laketender.format.lance.internal.proto.ArrayEncoding;
import io.laketender.format.lance.internal.schema.Leaf;
import java.util.Iterator;
import java.util.List;

/**
 * Reads a page of file version 2.0. A list's page reads as one 8-byte length for each list.
 *
 * @see <a href="https://lance.org/format/file/encoding/#older-encoding-strategies">Older
 *     encodings</a>
 */
public final class ArrayPages {
  private final PageBuffers buffers;

  private ArrayPages(PageBuffers buffers) {
    this.buffers = buffers;
  }

  /** The page's rows, for a leaf with no list above it. */
  public static RowSource read(Leaf leaf, ArrayEncoding encoding, PageBuffers buffers, long rows) {
    if (encoding.getNullable().hasAll()) {
      return RowSource.nulls(leaf, leaf.layers() - 1, rows);
    }
    Iterator<Integer> wholePage = List.of(MalformedException.size(rows)).iterator();
    return out -> {
      int count = wholePage.hasNext() ? wholePage.next() : 0;
      if (count > 0) {
        new ArrayPages(buffers).decode(encoding, count, 0, out.values(), out.definition());
        out.addEntries(count);
      }
      return count > 0;
    };
  }

  /**
   * Decodes {@code count} values into {@code out}, which is empty, from {@code depth} fixed-size
   * lists down.
   */
  private void decode(ArrayEncoding encoding, int count, int depth, Values out, Flags nulls) {
    switch (encoding.getKindCase()) {
      case FLAT ->
          out.addStored(
              bytes(encoding), encoding.getFlat().getBits(), out.shape().itemsAt(depth), count);
      case NULLABLE -> nullable(encoding.getNullable(), count, depth, out, nulls);
      case FIXED_LIST ->
          decode(encoding.getFixedList().getItems(), count, depth + 1, out, out.itemNulls(depth));
      case LIST_ENDS ->
          lengths(
              encoding.getListEnds().getEnds(),
              encoding.getListEnds().getNullMarker(),
              count,
              out,
              nulls);
      case BINARY -> binary(encoding.getBinary(), count, out, nulls);
      case DICTIONARY -> dictionary(encoding.getDictionary(), count, out, nulls);
      case FSST -> coded(encoding.getFsst(), count, out, nulls);
      case PACKED ->
          out.addStored(buffer(encoding.getPacked().getBuffer()), 8L * out.width(), 1, count);
      case FIXED_BINARY -> fixedBinary(encoding.getFixedBinary(), count, out);
      case BIT_STREAM -> bitStream(encoding.getBitStream(), count, depth, out);
      case BIT_BLOCKS -> bitBlocks(encoding.getBitBlocks(), count, depth, out);
      case STRUCT_HEADER -> out.addBlanks(count);
      case KIND_NOT_SET -> throw EncodingMessages.unknown("encoding", encoding);
    }
  }

  private void nullable(
      ArrayEncoding.Nullable nullable, int count, int depth, Values out, Flags nulls) {
    int items = Math.multiplyExact(count, out.shape().itemsAt(depth));
    switch (nullable.getNullsCase()) {
      case NONE -> decode(nullable.getNone().getValues(), count, depth, out, nulls);
      case SOME -> {
        nulls.setWhereInvalid(0, bytes(nullable.getSome().getValidity()), items);
        decode(nullable.getSome().getValues(), count, depth, out, new Flags());
      }
      case ALL -> {
        nulls.fill(0, items, 1);
        out.addBlanks(count);
      }
      case NULLS_NOT_SET -> throw EncodingMessages.unknown("null encoding", nullable);
    }
  }

  private void lengths(ArrayEncoding ends, long nullMarker, int count, Values out, Flags nulls) {
    Values stored = integers(ends, count);
    long previous = 0;
    for (int i = 0; i < count; i++) {
      boolean isNull = nullMarker > 0 && stored.integer(i) >= nullMarker;
      long end = stored.integer(i) - (isNull ? nullMarker : 0);
      nulls.set(i, isNull ? 1 : 0);
      out.addInteger(MalformedException.size(end - previous));
      previous = end;
    }
  }

  private void binary(ArrayEncoding.Binary binary, int count, Values out, Flags nulls) {
    Values lengths = Values.integers(8);
    lengths(binary.getEnds(), binary.getNullMarker(), count, lengths, nulls);
    Slice bytes = bytes(binary.getBytes());
    out.data().reserve(bytes.remaining());
    for (int i = 0; i < count; i++) {
      out.add(bytes.take(lengths.integer(i)));
    }
  }

  private void fixedBinary(ArrayEncoding.FixedBinary binary, int count, Values out) {
    Slice bytes = bytes(binary.getBytes());
    for (int i = 0; i < count; i++) {
      out.add(bytes.take(binary.getWidth()));
    }
  }

  /** A dictionary that the writer chose by itself numbers its entries from 1, and key 0 is null. */
  private void dictionary(ArrayEncoding.Dictionary dictionary, int count, Values out, Flags nulls) {
    Values entries = new Values(out.shape());
    Flags nullEntries = new Flags();
    decode(
        dictionary.getEntries(),
        MalformedException.size(dictionary.getEntryCount()),
        0,
        entries,
        nullEntries);
    Flags nullKeys = new Flags();
    Values keys = Values.integers(integerWidth(dictionary.getKeys()));
    decode(dictionary.getKeys(), count, 0, keys, nullKeys);
    for (int i = 0; i < count; i++) {
      long key = keys.integer(i) - (out.shape().isDictionary() ? 0 : 1);
      if (key == -1 || nullKeys.get(i) != 0 || nullEntries.get(MalformedException.size(key)) != 0) {
        nulls.set(i, 1);
        out.addBlanks(1);
      } else {
        MalformedException.require(key < entries.count(), "a key lies outside its dictionary");
        out.append(entries, (int) key, (int) key + 1);
      }
    }
  }

  private void coded(ArrayEncoding.Fsst fsst, int count, Values out, Flags nulls) {
    Values codes = new Values(out.shape());
    decode(fsst.getCodes(), count, 0, codes, nulls);
    SymbolTable.expand(fsst.getSymbols(), codes, out);
  }

  /** One integer after another, lowest bit first. */
  private void bitStream(ArrayEncoding.BitPacked packed, int count, int depth, Values out) {
    long items = (long) count * out.shape().itemsAt(depth);
    long bits = packed.getPackedBits();
    MalformedException.require(bits >= 0 && bits <= Long.SIZE, "a packed width exceeds its type");
    Slice stream = buffer(packed.getBuffer()).take(Bitmaps.bytesFor(items * bits));
    for (long item = 0; item < items; item++) {
      long value = 0;
      for (long bit = 0, at = item * bits; bit < bits; bit++, at++) {
        value |= (stream.array()[stream.position() + (int) (at >> 3)] >> (at & 7) & 1L) << bit;
      }
      out.data()
          .writeInteger(
              out.shape().itemBytes(),
              packed.getSigned() ? value << (64 - bits) >> (64 - bits) : value);
    }
    out.addWritten(count);
  }

  private void bitBlocks(ArrayEncoding.BitPacked packed, int count, int depth, Values out) {
    int total = Math.multiplyExact(count, out.shape().itemsAt(depth));
    Values items = Values.integers(out.shape().itemBytes());
    Slice blocks = buffer(packed.getBuffer());
    while (items.count() < total) {
      BitPacker.unpack(
          blocks, packed.getPackedBits(), Math.min(BitPacker.BLOCK, total - items.count()), items);
    }
    out.data().write(items.data().slice());
    out.addWritten(count);
  }

  private Values integers(ArrayEncoding encoding, int count) {
    Values integers = Values.integers(integerWidth(encoding));
    decode(encoding, count, 0, integers, new Flags());
    return integers;
  }

  private static int integerWidth(ArrayEncoding encoding) {
    return switch (encoding.getKindCase()) {
      case FLAT -> MalformedException.size(encoding.getFlat().getBits()) / 8;
      case BIT_STREAM -> MalformedException.size(encoding.getBitStream().getBits()) / 8;
      case BIT_BLOCKS -> MalformedException.size(encoding.getBitBlocks().getBits()) / 8;
      case NULLABLE -> {
        ArrayEncoding.Nullable nullable = encoding.getNullable();
        yield nullable.hasAll()
            ? 1
            : integerWidth(
                nullable.hasSome()
                    ? nullable.getSome().getValues()
                    : nullable.getNone().getValues());
      }
      default -> throw EncodingMessages.unknown("integer encoding", encoding);
    };
  }

  private Slice bytes(ArrayEncoding encoding) {
    if (encoding.getNullable().hasNone()) {
      return bytes(encoding.getNullable().getNone().getValues());
    }
    if (!encoding.hasFlat()) {
      throw EncodingMessages.unknown("byte encoding", encoding);
    }
    Slice stored = buffer(encoding.getFlat().getBuffer());
    String scheme = encoding.getFlat().getCompression().getScheme();
    if (scheme.isEmpty() || scheme.equals("none")) {
      return stored;
    }
    return Compression.named(scheme)
        .orElseThrow(
            () ->
                new UnsupportedTableException("the compression '" + scheme + "' is not supported"))
        .decompress(stored);
  }

  private Slice buffer(ArrayEncoding.BufferRef reference) {
    if (reference.getScope() != 0) {
      throw new UnsupportedTableException("buffers shared between pages are not supported");
    }
    return buffers.read(reference.getIndex());
  }
}

package io.laketender.format.lance.internal.structural;

import io.laketender.format.lance.internal.bytes.MalformedException;
import io.laketender.format.lance.internal.bytes.Slice;
import io.laketender.format.lance.internal.codec.BitPacker;
import io.laketender.format.lance.internal.codec.Compression;
import io.laketender.format.lance.internal.column.SymbolTable;
import io.laketender.format.lance.internal.column.Values;
import io.laketender.format.lance.internal.page.EncodingMessages;
import io.laketender.format.lance.internal.proto.Codec;
import io.laketender.format.lance.internal.schema.ValueShape;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;

/**
 * Decodes the values of a mini-block chunk, or of a block that is laid out like one.
 *
 * @see <a href="https://lance.org/format/file/encoding/#compression">Codecs</a>
 */
final class ChunkDecoder {
  private ChunkDecoder() {}

  /** The size of the integers that a codec decodes to. */
  static int integerWidth(Codec codec) {
    return switch (codec.getKindCase()) {
      case FLAT -> MalformedException.size(codec.getFlat().getBits()) / 8;
      case BLOCK_BITS -> MalformedException.size(codec.getBlockBits().getBits()) / 8;
      case RUNS -> integerWidth(codec.getRuns().getValues());
      case BYTE_PLANES -> integerWidth(codec.getBytePlanes().getValues());
      case COMPRESSED -> integerWidth(codec.getCompressed().getValues());
      default -> throw EncodingMessages.unknown("integer codec", codec);
    };
  }

  /**
   * Appends {@code count} values, consuming their bytes from each of the {@code buffers} in turn.
   */
  static void decode(Codec codec, Supplier<Slice> buffers, int count, Values out) {
    switch (codec.getKindCase()) {
      case FLAT, FIXED_LIST, CONSTANT -> fixed(codec, buffers, count, 0, out);
      case PACKED -> decode(codec.getPacked().getRows(), buffers, count, out);
      case VARIABLE -> variable(codec.getVariable(), buffers.get(), count, out);
      case BLOCK_BITS -> blockBits(buffers.get(), count, out);
      case UNIFORM_BITS ->
          uniformBits(
              codec.getUniformBits().getPacked().getFlat().getBits(), buffers.get(), count, out);
      case RUNS ->
          RunLengths.decode(
              buffers.get(), buffers.get(), integerWidth(codec.getRuns().getLengths()), count, out);
      case BYTE_PLANES -> bytePlanes(buffers.get(), count, out);
      case COMPRESSED -> compressed(codec.getCompressed(), buffers, count, out);
      case FSST -> coded(codec.getFsst(), buffers, count, out);
      default -> throw EncodingMessages.unknown("codec", codec);
    }
  }

  /** Decodes levels or a dictionary, which have a single buffer. */
  static void decodeBlock(Codec codec, Slice block, int count, Values out) {
    switch (codec.getKindCase()) {
      case COMPRESSED ->
          decodeBlock(
              codec.getCompressed().getValues(),
              compressionOf(codec.getCompressed()).decompress(block),
              count,
              out);
      case RUNS ->
          RunLengths.decode(
              block.take(block.read(8)),
              block,
              integerWidth(codec.getRuns().getLengths()),
              count,
              out);
      case VARIABLE -> variableBlock(block, count, out);
      default -> decode(codec, () -> block, count, out);
    }
  }

  static Compression compressionOf(Codec.Compressed codec) {
    return Compression.numbered(codec.getCompressor().getScheme());
  }

  private static void fixed(
      Codec codec, Supplier<Slice> buffers, int count, int depth, Values out) {
    ValueShape shape = out.shape();
    if (codec.hasFixedList()) {
      Codec.FixedList list = codec.getFixedList();
      MalformedException.require(
          list.getDimension() == shape.dimensions().get(depth), "a list has the wrong dimension");
      if (list.getHasValidity()) {
        int items = shape.itemsAt(depth + 1);
        out.itemNulls(depth)
            .setWhereInvalid(out.count() * items, buffers.get(), Math.multiplyExact(count, items));
      }
      fixed(list.getItems(), buffers, count, depth + 1, out);
    } else if (codec.hasConstant()) {
      constant(codec.getConstant(), count, depth, out);
    } else if (codec.hasFlat() && !codec.getFlat().hasCompressor()) {
      out.addStored(buffers.get(), codec.getFlat().getBits(), shape.itemsAt(depth), count);
    } else {
      throw EncodingMessages.unknown("item codec", codec);
    }
  }

  /** Without a value, it stands for fixed-size lists whose items are all null. */
  private static void constant(Codec.Constant codec, int count, int depth, Values out) {
    if (!codec.hasValue()) {
      int items = out.shape().itemsAt(depth + 1);
      out.itemNulls(depth).fill(out.count() * items, Math.multiplyExact(count, items), 1);
      out.addBlanks(count);
      return;
    }
    out.addRepeated(Slice.of(codec.getValue().toByteArray()), count);
  }

  private static void variable(Codec.Variable codec, Slice buffer, int count, Values out) {
    if (codec.hasCompressor()) {
      throw EncodingMessages.unknown("string codec", codec);
    }
    int width = integerWidth(codec.getOffsets());
    out.addByOffsets(buffer.range(0, (count + 1L) * width), width, buffer, count);
  }

  /**
   * The header is the offsets' bits and where the bytes begin. Old files have one byte for the
   * bits, and a count.
   */
  private static void variableBlock(Slice block, int count, Values out) {
    Slice in = block.range(0, block.remaining());
    boolean current = in.range(1, 1).read(1) + in.range(2, 2).read(2) == 0;
    int width = (int) in.read(1) / 8;
    MalformedException.require(
        width == 4 || width == 8, "a dictionary has offsets of an unknown size");
    in.consume(current ? width - 1 : width);
    long bytesStart = in.read(width);
    out.addByOffsets(
        in.take((count + 1L) * width),
        width,
        block.range(bytesStart, block.remaining() - bytesStart),
        count);
  }

  private static void blockBits(Slice buffer, int count, Values out) {
    for (int done = 0; done < count; done += BitPacker.BLOCK) {
      BitPacker.unpack(
          buffer, buffer.read(out.width()), Math.min(BitPacker.BLOCK, count - done), out);
    }
  }

  /** Only the size of what is left tells whether the last, partial block is packed. */
  private static void uniformBits(long bits, Slice buffer, int count, Values out) {
    for (int done = 0; done < count; done += BitPacker.BLOCK) {
      int values = Math.min(BitPacker.BLOCK, count - done);
      if (values < BitPacker.BLOCK && buffer.remaining() == values * out.width()) {
        out.addStored(buffer, 8L * out.width(), 1, values);
      } else {
        BitPacker.unpack(buffer, bits, values, out);
      }
    }
  }

  private static void bytePlanes(Slice buffer, int count, Values out) {
    int width = out.width();
    int from = buffer.consume((long) count * width);
    int at = out.data().extend((long) count * width);
    byte[] target = out.data().array();
    for (int plane = 0; plane < width; plane++) {
      for (int i = 0; i < count; i++) {
        target[at + i * width + plane] = buffer.array()[from + plane * count + i];
      }
    }
    out.addWritten(count);
  }

  /** Only the first buffer is compressed. */
  private static void compressed(
      Codec.Compressed codec, Supplier<Slice> buffers, int count, Values out) {
    Iterator<Slice> first = List.of(compressionOf(codec).decompress(buffers.get())).iterator();
    decode(codec.getValues(), () -> first.hasNext() ? first.next() : buffers.get(), count, out);
  }

  private static void coded(Codec.Fsst codec, Supplier<Slice> buffers, int count, Values out) {
    Values codes = new Values(out.shape());
    decode(codec.getCodes(), buffers, count, codes);
    SymbolTable.expand(codec.getSymbols(), codes, out);
  }
}

package io.laketender.format.parquet.internal.page;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.apache.parquet.bytes.ByteBufferAllocator;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesReader;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesWriterForInteger;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesWriterForLong;
import org.apache.parquet.column.values.deltalengthbytearray.DeltaLengthByteArrayValuesReader;
import org.apache.parquet.column.values.deltalengthbytearray.DeltaLengthByteArrayValuesWriter;
import org.apache.parquet.column.values.deltastrings.DeltaByteArrayReader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;
import org.apache.parquet.io.api.Binary;

/** Converts between plain values and the other encodings that need no dictionary. */
final class ValueEncodings {
  private static final ByteBufferAllocator HEAP = HeapByteBufferAllocator.getInstance();
  private static final int FIRST_SLAB_BYTES = 1 << 10;
  private static final int MAX_BLOCK_VALUES = 1 << 20;
  private static final int PAGE_BYTES = 1 << 20;

  private ValueEncodings() {}

  /** The encoding that DuckDB gives a type in Parquet version 2. */
  static Encoding compact(Type type) {
    return switch (type) {
      case INT32, INT64 -> Encoding.DELTA_BINARY_PACKED;
      case FLOAT, DOUBLE -> Encoding.BYTE_STREAM_SPLIT;
      case BYTE_ARRAY -> Encoding.DELTA_LENGTH_BYTE_ARRAY;
      case BOOLEAN, INT96, FIXED_LEN_BYTE_ARRAY -> Encoding.PLAIN;
    };
  }

  static ByteBuffer toPlain(Encoding encoding, ByteBuffer encoded, Leaf leaf, IntSupplier counter)
      throws IOException {
    int count = encoding == Encoding.PLAIN && leaf.type() != Type.BOOLEAN ? 0 : counter.getAsInt();
    if (count == 0) {
      return encoded;
    }
    Buffer plain = new Buffer();
    switch (encoding) {
      case PLAIN -> {
        BitSet bits = BitSet.valueOf(encoded.slice(encoded.position(), (count + 7) / Byte.SIZE));
        IntStream.range(0, count).forEach(index -> plain.write(bits.get(index) ? 1 : 0));
      }
      case RLE ->
          IntStream.of(
                  new RunReader(encoded.position(encoded.position() + Integer.BYTES), 1)
                      .next(count))
              .forEach(plain::write);
      case BYTE_STREAM_SPLIT -> transpose(encoded, leaf.width(), count, plain);
      case DELTA_BINARY_PACKED ->
          read(new DeltaBinaryPackingValuesReader(), encoded, leaf.type(), count, plain);
      case DELTA_LENGTH_BYTE_ARRAY ->
          read(new DeltaLengthByteArrayValuesReader(), encoded, leaf.type(), count, plain);
      case DELTA_BYTE_ARRAY -> read(new DeltaByteArrayReader(), encoded, leaf.type(), count, plain);
      default -> throw new IOException("the encoding " + encoding + " is not supported");
    }
    return ByteBuffer.wrap(plain.array(), 0, plain.size());
  }

  /** Appends {@code plain} in the plain or the {@linkplain #compact compact} encoding. */
  static void encode(Encoding encoding, Buffer plain, int count, Leaf leaf, Buffer target) {
    if (leaf.type() == Type.BOOLEAN) {
      BitSet bits = new BitSet(count);
      IntStream.range(0, count).forEach(index -> bits.set(index, plain.array()[index] != 0));
      byte[] packed = Arrays.copyOf(bits.toByteArray(), (count + 7) / Byte.SIZE);
      target.write(packed, 0, packed.length);
    } else if (encoding == Encoding.PLAIN) {
      target.write(plain.array(), 0, plain.size());
    } else if (encoding == Encoding.BYTE_STREAM_SPLIT) {
      transpose(ByteBuffer.wrap(plain.array(), 0, plain.size()), count, leaf.width(), target);
    } else {
      writeDeltas(new Values(plain, leaf.width(), count), leaf.type(), target);
    }
  }

  private static void transpose(ByteBuffer source, int rows, int columns, Buffer target) {
    byte[] output = target.reserve(rows * columns);
    for (int row = 0; row < rows; row++) {
      for (int column = 0; column < columns; column++) {
        output[target.size() + column * rows + row] = source.get();
      }
    }
    target.advance(rows * columns);
  }

  private static void read(
      ValuesReader reader, ByteBuffer encoded, Type type, int count, Buffer plain)
      throws IOException {
    requireSaneHeader(ByteBufferInputStream.wrap(encoded.duplicate()), count);
    reader.initFromPage(count, ByteBufferInputStream.wrap(encoded));
    for (int index = 0; index < count; index++) {
      switch (type) {
        case INT32 -> plain.writeInt(reader.readInteger());
        case INT64 -> plain.writeLong(reader.readLong());
        default -> {
          Binary value = reader.readBytes();
          if (type == Type.BYTE_ARRAY) {
            plain.writeInt(value.length());
          }
          value.writeTo(plain);
        }
      }
    }
  }

  /** parquet-java allocates whatever the header of a run of deltas asks for. */
  private static void requireSaneHeader(InputStream deltas, int count) throws IOException {
    int blockValues = BytesUtils.readUnsignedVarInt(deltas);
    int miniBlocks = BytesUtils.readUnsignedVarInt(deltas);
    int values = BytesUtils.readUnsignedVarInt(deltas);
    if (blockValues > MAX_BLOCK_VALUES
        || miniBlocks > blockValues
        || values > (long) count + blockValues) {
      throw new IOException("the header of its deltas does not fit the page");
    }
  }

  private static void writeDeltas(Values values, Type type, Buffer target) {
    ValuesWriter writer =
        switch (type) {
          case INT32 ->
              new DeltaBinaryPackingValuesWriterForInteger(FIRST_SLAB_BYTES, PAGE_BYTES, HEAP);
          case INT64 ->
              new DeltaBinaryPackingValuesWriterForLong(FIRST_SLAB_BYTES, PAGE_BYTES, HEAP);
          default -> new DeltaLengthByteArrayValuesWriter(FIRST_SLAB_BYTES, PAGE_BYTES, HEAP);
        };
    byte[] bytes = values.bytes();
    for (int index = 0; index < values.count(); index++) {
      int offset = values.offset(index);
      switch (type) {
        case INT32 -> writer.writeInteger((int) Buffer.INTS.get(bytes, offset));
        case INT64 -> writer.writeLong((long) Buffer.LONGS.get(bytes, offset));
        default ->
            writer.writeBytes(
                Binary.fromConstantByteArray(
                    bytes, offset + Integer.BYTES, (int) Buffer.INTS.get(bytes, offset)));
      }
    }
    try {
      writer.getBytes().writeAllTo(target);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

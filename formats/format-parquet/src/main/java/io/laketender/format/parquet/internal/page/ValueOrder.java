package io.laketender.format.parquet.internal.page;

import java.util.Arrays;
import java.util.Set;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;

/** How a column's plain values compare. A byte array is compared without its length. */
enum ValueOrder {
  SIGNED,
  UNSIGNED,
  FLOATING,
  BYTES,
  /** A big-endian two's complement number of fixed width. */
  DECIMAL,
  NONE;

  private static final Set<ConvertedType> UNSIGNED_TYPES =
      Set.of(
          ConvertedType.UINT_8,
          ConvertedType.UINT_16,
          ConvertedType.UINT_32,
          ConvertedType.UINT_64);

  static ValueOrder of(Leaf leaf) {
    ConvertedType converted = leaf.element().getConverted_type();
    LogicalType logical = leaf.element().getLogicalType();
    if (converted == ConvertedType.INTERVAL
        || (logical != null && logical.isSetTIME() && logical.getTIME().isIsAdjustedToUTC())) {
      return NONE;
    }
    return switch (leaf.type()) {
      case INT32, INT64 ->
          converted != null && UNSIGNED_TYPES.contains(converted) ? UNSIGNED : SIGNED;
      case FLOAT, DOUBLE -> FLOATING;
      case BOOLEAN, BYTE_ARRAY -> BYTES;
      case FIXED_LEN_BYTE_ARRAY -> converted == ConvertedType.DECIMAL ? DECIMAL : BYTES;
      case INT96 -> NONE;
    };
  }

  /** For the three numeric orders: a number that compares, signed, as the value does. */
  long key(byte[] bytes, int offset, int width) {
    return flip(
        width == Integer.BYTES
            ? (int) Buffer.INTS.get(bytes, offset)
            : (long) Buffer.LONGS.get(bytes, offset));
  }

  /** The plain value that has this {@link #key}. */
  byte[] value(long key, int width) {
    byte[] value = new byte[Long.BYTES];
    Buffer.LONGS.set(value, 0, flip(key));
    return Arrays.copyOf(value, width);
  }

  /** A number that, where it differs, compares as the bytes do. */
  static long prefixKey(byte[] bytes, int from, int to) {
    long prefix = 0;
    if (to - from >= Long.BYTES) {
      prefix = Long.reverseBytes((long) Buffer.LONGS.get(bytes, from));
    } else {
      for (int index = 0; index < to - from; index++) {
        prefix |= (bytes[from + index] & 0xFFL) << (Long.SIZE - Byte.SIZE * (index + 1));
      }
    }
    return prefix ^ Long.MIN_VALUE;
  }

  int compare(byte[] bytes, int from, int to, byte[] other) {
    return switch (this) {
      case SIGNED, UNSIGNED, FLOATING ->
          Long.compare(key(bytes, from, other.length), key(other, 0, other.length));
      case BYTES -> Arrays.compareUnsigned(bytes, from, to, other, 0, other.length);
      case DECIMAL ->
          bytes[from] != other[0]
              ? Byte.compare(bytes[from], other[0])
              : BYTES.compare(bytes, from, to, other);
      case NONE -> 0;
    };
  }

  /** Turns a number's bits into its key, and back. */
  private long flip(long bits) {
    if (this == FLOATING) {
      return bits ^ ((bits >> (Long.SIZE - 1)) & Long.MAX_VALUE);
    }
    return this == UNSIGNED ? bits ^ Long.MIN_VALUE : bits;
  }
}

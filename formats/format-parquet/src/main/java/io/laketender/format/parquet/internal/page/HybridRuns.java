package io.laketender.format.parquet.internal.page;

/**
 * Writes the run-length and bit-packing hybrid of levels and dictionary indices, a whole array at a
 * time. parquet-java's own goes value by value, which is what makes a rewrite slow.
 */
final class HybridRuns {
  static final int GROUP = 8;
  private static final int SHORTEST_RUN = 16;

  private HybridRuns() {}

  static int bitWidth(int max) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(max);
  }

  static void encode(int[] values, int count, int bitWidth, Buffer target) {
    int unwritten = 0;
    int position = 0;
    while (position < count) {
      int end = position + 1;
      while (end < count && values[end] == values[position]) {
        end++;
      }
      if (end - position >= SHORTEST_RUN) {
        pack(values, unwritten, position, bitWidth, target);
        encodeRun(values[position], end - position, bitWidth, target);
        unwritten = end;
        position = end;
      } else {
        // Only the last packed run may be padded, so a repeated run starts on a group boundary.
        position += GROUP;
      }
    }
    pack(values, unwritten, count, bitWidth, target);
  }

  static void encodeRun(int value, int count, int bitWidth, Buffer target) {
    writeVarInt(count << 1, target);
    for (int shift = 0; shift < bitWidth; shift += Byte.SIZE) {
      target.write(value >>> shift);
    }
  }

  private static void pack(int[] values, int from, int to, int bitWidth, Buffer target) {
    int groups = (to - from + GROUP - 1) / GROUP;
    if (groups == 0) {
      return;
    }
    writeVarInt(groups << 1 | 1, target);
    long bits = 0;
    int held = 0;
    for (int index = from; index < from + groups * GROUP; index++) {
      bits |= (index < to ? Integer.toUnsignedLong(values[index]) : 0) << held;
      for (held += bitWidth; held >= Byte.SIZE; held -= Byte.SIZE) {
        target.write((int) bits);
        bits >>>= Byte.SIZE;
      }
    }
  }

  private static void writeVarInt(int value, Buffer target) {
    int rest = value;
    for (; (rest & ~0x7F) != 0; rest >>>= 7) {
      target.write(rest | 0x80);
    }
    target.write(rest);
  }
}

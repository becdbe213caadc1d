package io.laketender.index.lance.internal.remap;

import io.laketender.format.lance.internal.column.Rows;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How the bytes of one partition's codes are arranged in a column. */
enum CodeOrder {
  /** Each row of the column is one vector's. */
  BY_ROW,
  /** The first byte of every vector, then the second of every vector, and so on. */
  BY_BYTE,
  /** Blocks of 32 vectors with their half-bytes interleaved; the rest as in {@link #BY_BYTE}. */
  IN_BLOCKS;

  private static final int BLOCK = 32;
  private static final int HALF_BLOCK = BLOCK / 2;

  /** The order of a column, if it is known, given the quantizer's description in escaped JSON. */
  static Optional<CodeOrder> of(String column, String quantizer) {
    return switch (column) {
      case "flat", "__sq_code", "__add_factors", "__scale_factors", "__error_factors" ->
          Optional.of(BY_ROW);
      case "__pq_code" -> flag(quantizer, "transposed").map(on -> on ? BY_BYTE : BY_ROW);
      case "_rabit_codes" -> flag(quantizer, "packed").map(on -> on ? IN_BLOCKS : BY_ROW);
      default -> Optional.empty();
    };
  }

  /** The codes of some of a partition's vectors, in this order again. */
  Rows select(Rows partition, int[] kept) {
    if (this == BY_ROW) {
      throw new IllegalStateException("whole rows need no rearranging");
    }
    int width = partition.values().width();
    Rows selected = new Rows(partition.leaf());
    selected.values().addBlanks(kept.length);
    selected.addEntries(kept.length);
    byte[] from = partition.values().data().array();
    byte[] to = selected.values().data().array();
    if (this == BY_BYTE) {
      for (int codeByte = 0; codeByte < width; codeByte++) {
        int source = codeByte * partition.count();
        for (int row = 0; row < kept.length; row++) {
          to[codeByte * kept.length + row] = from[source + kept[row]];
        }
      }
      return selected;
    }
    for (int row = 0; row < kept.length; row++) {
      for (int nibble = 0; nibble < 2 * width; nibble++) {
        long source = position(kept[row], nibble, partition.count(), width);
        long target = position(row, nibble, kept.length, width);
        int value = (from[(int) (source >> 1)] >> ((source & 1) * 4)) & 0xF;
        to[(int) (target >> 1)] |= (byte) (value << ((target & 1) * 4));
      }
    }
    return selected;
  }

  /**
   * Where {@link #IN_BLOCKS} has a half-byte of a vector, counted in half-bytes with the low one
   * first.
   */
  private static long position(int row, int nibble, int rows, int width) {
    int inBlocks = rows - rows % BLOCK;
    long codeByte = nibble / 2;
    if (row >= inBlocks) {
      return 2 * ((long) inBlocks * width + codeByte * (rows - inBlocks) + row - inBlocks)
          + nibble % 2;
    }
    // Each half-byte of a block's vectors takes 16 bytes: 0, 8, 1, 9... below 16, 24, 17, 25...
    int lane = row % HALF_BLOCK;
    long start = (long) (row - row % BLOCK) * width + (long) nibble * HALF_BLOCK;
    return 2 * (start + lane % 8 * 2L + lane / 8) + row % BLOCK / HALF_BLOCK;
  }

  private static Optional<Boolean> flag(String quantizer, String name) {
    Matcher value = Pattern.compile(name + "\\\\\" *: *(true|false)").matcher(quantizer);
    return value.find() ? Optional.of(Boolean.parseBoolean(value.group(1))) : Optional.empty();
  }
}

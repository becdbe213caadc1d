package io.laketender.format.parquet.internal.page;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** Decodes {@link HybridRuns}, any number of values at a time. */
final class RunReader {
  private final ByteBuffer runs;
  private final int bitWidth;
  private long leftInRun;
  private boolean packed;
  private int repeatedValue;
  private long bits;
  private int heldBits;

  RunReader(ByteBuffer runs, int bitWidth) {
    this.runs = runs.duplicate();
    this.bitWidth = bitWidth;
  }

  /** Skips the next {@code count} values if they are one run of {@code value}. */
  boolean skipIfAll(int value, int count) {
    startRunIfNeeded();
    boolean all = !packed && repeatedValue == value && leftInRun >= count;
    leftInRun -= all ? count : 0;
    return all;
  }

  int[] next(int count) {
    int[] values = new int[count];
    for (int done = 0; done < count; ) {
      startRunIfNeeded();
      int length = (int) Math.min(count - done, leftInRun);
      if (packed) {
        unpack(values, done, done + length);
      } else {
        Arrays.fill(values, done, done + length, repeatedValue);
      }
      leftInRun -= length;
      done += length;
    }
    return values;
  }

  private void startRunIfNeeded() {
    while (leftInRun == 0) {
      int header = readVarInt();
      packed = (header & 1) == 1;
      leftInRun = (long) (header >>> 1) * (packed ? HybridRuns.GROUP : 1);
      repeatedValue = 0;
      for (int shift = 0; !packed && shift < bitWidth; shift += Byte.SIZE) {
        repeatedValue |= (runs.get() & 0xFF) << shift;
      }
    }
  }

  private void unpack(int[] values, int from, int to) {
    long mask = (1L << bitWidth) - 1;
    long pending = bits;
    int held = heldBits;
    for (int index = from; index < to; index++) {
      for (; held < bitWidth; held += Byte.SIZE) {
        pending |= (runs.get() & 0xFFL) << held;
      }
      values[index] = (int) (pending & mask);
      pending >>>= bitWidth;
      held -= bitWidth;
    }
    bits = pending;
    heldBits = held;
  }

  private int readVarInt() {
    int value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = runs.get();
      value |= (next & 0x7F) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }
}

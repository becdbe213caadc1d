package io.laketender.format.lance.internal.codec;

import io.laketender.format.lance.internal.bytes.Bytes;
import io.laketender.format.lance.internal.column.SymbolTable;
import io.laketender.format.lance.internal.column.Values;
import java.util.Arrays;
import java.util.BitSet;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/**
 * Finds FSST symbols for some text (Boncz, Neumann and Leis, 2020). Each round codes a sample with
 * the symbols so far, and keeps those symbols and joined neighbours that cover the most bytes.
 */
final class SymbolTrainer {
  private static final int ROUNDS = 5;
  private static final int SAMPLE_BYTES = 24 << 10;
  private static final int PIECE_BYTES = 512;

  /** Units below this are the table's symbols; from it on they are single bytes. */
  private static final int FIRST_BYTE = 256;

  private static final int UNITS = 512;
  private static final int NO_UNIT = UNITS;

  private final int[] singles = new int[UNITS];
  private final short[] pairs = new short[UNITS * UNITS];
  private SymbolTable table = new SymbolTable(new long[0], new byte[0], 0);

  private SymbolTrainer() {}

  static SymbolTable train(Values text) {
    Values sample = sample(text);
    SymbolTrainer trainer = new SymbolTrainer();
    for (int round = 1; round <= ROUNDS; round++) {
      trainer.count(sample);
      trainer.table = trainer.best(trainer.candidates(round < ROUNDS));
    }
    return trainer.table;
  }

  /**
   * Pieces at random byte positions, so that long values weigh in proportion. The seed keeps output
   * repeatable.
   */
  private static Values sample(Values text) {
    if (text.data().size() <= SAMPLE_BYTES) {
      return text;
    }
    Values sample = new Values(text.shape());
    SplittableRandom random = new SplittableRandom(0);
    while (sample.data().size() < SAMPLE_BYTES) {
      int position = random.nextInt(text.data().size());
      int index = valueAt(text, position);
      int start = position - (position - text.start(index)) % PIECE_BYTES;
      sample.add(text.data().array(), start, Math.min(PIECE_BYTES, text.start(index + 1) - start));
    }
    return sample;
  }

  private static int valueAt(Values text, int position) {
    int low = 0;
    int high = text.count();
    while (high - low > 1) {
      int middle = (low + high) >>> 1;
      if (text.start(middle) <= position) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private void count(Values sample) {
    Arrays.fill(singles, 0);
    Arrays.fill(pairs, (short) 0);
    SymbolCoder coder = new SymbolCoder(table);
    for (int i = 0; i < sample.count(); i++) {
      int end = sample.start(i + 1);
      int previous = -1;
      for (int position = sample.start(i); position < end; ) {
        long word = Bytes.getLong(sample.data().array(), position);
        int match = coder.longestMatch(word, end - position);
        int firstByte = FIRST_BYTE + ((int) word & 0xFF);
        int unit = match >> 8 == 1 ? firstByte : match & 0xFF;
        countUnit(previous, unit);
        // The byte alone stays a candidate too, or a rare long symbol would crowd it out.
        if (match >> 8 > 1) {
          countUnit(previous, firstByte);
        }
        previous = unit;
        position += match >> 8;
      }
    }
  }

  private void countUnit(int previous, int unit) {
    singles[unit]++;
    if (previous >= 0) {
      pairs[previous * UNITS + unit]++;
    }
  }

  /** Each candidate is its gain above its two units, so that sorting numbers ranks them. */
  private long[] candidates(boolean joinNeighbours) {
    LongStream.Builder candidates = LongStream.builder();
    for (int first = 0; first < UNITS; first++) {
      if (singles[first] == 0) {
        continue;
      }
      int length = lengthOf(first);
      // A missing single byte costs an escape, which doubles it.
      candidates.add(candidate(singles[first] * (length == 1 ? 8 : length), first, NO_UNIT));
      if (joinNeighbours && length < 8) {
        addPairs(first, candidates);
      }
    }
    long[] ranked = candidates.build().toArray();
    Arrays.sort(ranked);
    return ranked;
  }

  private void addPairs(int first, LongStream.Builder candidates) {
    for (int second = 0; second < UNITS; second++) {
      int count = pairs[first * UNITS + second];
      if (count > 2) {
        candidates.add(
            candidate(count * Math.min(8, lengthOf(first) + lengthOf(second)), first, second));
      }
    }
  }

  private static long candidate(int gain, int first, int second) {
    return (long) gain << 32 | (long) first << 16 | second;
  }

  private SymbolTable best(long[] ranked) {
    long[] symbols = new long[SymbolTable.MAX_SYMBOLS];
    byte[] lengths = new byte[SymbolTable.MAX_SYMBOLS];
    BitSet taken = new BitSet();
    int count = 0;
    for (int i = ranked.length - 1; i >= 0 && count < SymbolTable.MAX_SYMBOLS; i--) {
      int first = (int) ranked[i] >> 16;
      int second = (int) ranked[i] & 0xFFFF;
      long bytes = bytesOf(first) | bytesOf(second) << (8 * lengthOf(first));
      int length = Math.min(8, lengthOf(first) + lengthOf(second));
      // The coder has one place for each short symbol, and one for all long symbols of a slot.
      int place = length > 2 ? SymbolCoder.slotOf(bytes) : length << 16 | (int) bytes;
      if (!taken.get(place)) {
        taken.set(place);
        symbols[count] = bytes;
        lengths[count++] = (byte) length;
      }
    }
    return new SymbolTable(symbols, lengths, count);
  }

  private long bytesOf(int unit) {
    return unit == NO_UNIT ? 0 : unit < FIRST_BYTE ? table.symbol(unit) : unit - FIRST_BYTE;
  }

  private int lengthOf(int unit) {
    return unit == NO_UNIT ? 0 : unit < FIRST_BYTE ? table.length(unit) : 1;
  }
}

package io.laketender.format.lance.internal.codec;

import io.laketender.format.lance.internal.bytes.Bytes;
import io.laketender.format.lance.internal.column.SymbolTable;
import io.laketender.format.lance.internal.column.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * Finds FSST symbols for some text (Boncz, Neumann and Leis, 2020). Each round codes a sample with
 * the symbols so far, and keeps those symbols and joined neighbours that cover the most bytes.
 */
final class SymbolTrainer {
  private static final int ROUNDS = 5;
  private static final int SAMPLE_BYTES = 24 << 10;
  private static final int PIECE_BYTES = 512;

  /** Units below this are the table's symbols; from it on they are escaped bytes. */
  private static final int FIRST_BYTE = 256;

  private static final int UNITS = 512;

  private final int[] singles = new int[UNITS];
  private final short[] pairs = new short[UNITS * UNITS];
  private SymbolTable table = new SymbolTable(new long[0], new byte[0], 0);

  private record Symbol(long bytes, int length) {
    Symbol followedBy(Symbol next) {
      return new Symbol(bytes | next.bytes << (8 * length), Math.min(8, length + next.length));
    }
  }

  private SymbolTrainer() {}

  static SymbolTable train(Values text) {
    Values sample = sample(text);
    SymbolTrainer trainer = new SymbolTrainer();
    for (int round = 1; round <= ROUNDS; round++) {
      trainer.count(sample);
      trainer.table = best(trainer.gains(round < ROUNDS));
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
        int unit = (match & 0xFF) == SymbolTable.ESCAPE ? firstByte : match & 0xFF;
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

  private Map<Symbol, Integer> gains(boolean joinNeighbours) {
    Map<Symbol, Integer> gains = new HashMap<>();
    for (int first = 0; first < UNITS; first++) {
      if (singles[first] == 0) {
        continue;
      }
      Symbol symbol = symbolOf(first);
      // A missing single byte costs an escape, which doubles it.
      gains.merge(symbol, singles[first] * (symbol.length == 1 ? 8 : symbol.length), Integer::sum);
      for (int second = 0; joinNeighbours && symbol.length < 8 && second < UNITS; second++) {
        int count = pairs[first * UNITS + second];
        if (count > 2) {
          Symbol joined = symbol.followedBy(symbolOf(second));
          gains.merge(joined, count * joined.length, Integer::sum);
        }
      }
    }
    return gains;
  }

  private Symbol symbolOf(int unit) {
    return unit < FIRST_BYTE
        ? new Symbol(table.symbol(unit), table.length(unit))
        : new Symbol(unit - FIRST_BYTE, 1);
  }

  private static SymbolTable best(Map<Symbol, Integer> gains) {
    List<Map.Entry<Symbol, Integer>> ranked = new ArrayList<>(gains.entrySet());
    ranked.sort(Map.Entry.<Symbol, Integer>comparingByValue().reversed());
    long[] symbols = new long[SymbolTable.MAX_SYMBOLS];
    byte[] lengths = new byte[SymbolTable.MAX_SYMBOLS];
    BitSet slotsTaken = new BitSet(SymbolCoder.SLOTS);
    int count = 0;
    for (int i = 0; i < ranked.size() && count < SymbolTable.MAX_SYMBOLS; i++) {
      Symbol symbol = ranked.get(i).getKey();
      if (symbol.length > 2) {
        int slot = SymbolCoder.slotOf(symbol.bytes);
        if (slotsTaken.get(slot)) {
          continue;
        }
        slotsTaken.set(slot);
      }
      symbols[count] = symbol.bytes;
      lengths[count++] = (byte) symbol.length;
    }
    return new SymbolTable(symbols, lengths, count);
  }
}

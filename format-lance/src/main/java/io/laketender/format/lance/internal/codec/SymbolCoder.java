package io.laketender.format.lance.internal.codec;

import io.laketender.format.lance.internal.bytes.Bytes;
import io.laketender.format.lance.internal.bytes.Sink;
import io.laketender.format.lance.internal.column.Runs;
import io.laketender.format.lance.internal.column.SymbolTable;
import io.laketender.format.lance.internal.column.Values;
import io.laketender.format.lance.internal.page.Workshop;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;

/** Replaces text by the codes of a {@link SymbolTable}, taking the longest symbol at each step. */
public final class SymbolCoder {
  static final int SLOTS = 1 << 12;

  /** An escape doubles a byte. */
  private static final int MAX_GROWTH = 2;

  private static final int STRETCH_BYTES = 256 << 10;

  // A match is its code in the low byte, and above it the number of bytes that it covers.
  private static final int NO_SYMBOL = 1 << 8 | SymbolTable.ESCAPE;

  private final short[] byOneByte = new short[1 << 8];

  /** Negated where the two bytes do not settle it: a long symbol may follow, or none at all. */
  private final short[] byTwoBytes = new short[1 << 16];

  private final SymbolTable table;

  // Symbols of three bytes and more, one for each slot: its bytes, their mask, and its match.
  private final long[] longSymbols = new long[SLOTS];
  private final long[] longMasks = new long[SLOTS];
  private final short[] longMatches = new short[SLOTS];

  public SymbolCoder(SymbolTable table) {
    this.table = table;
    Arrays.fill(byOneByte, (short) -NO_SYMBOL);
    Arrays.fill(longSymbols, -1);
    forEachOfLength(table, 1, code -> byOneByte[(int) table.symbol(code)] = match(table, code));
    for (int second = 0; second < 256; second++) {
      System.arraycopy(byOneByte, 0, byTwoBytes, second << 8, 256);
    }
    forEachOfLength(table, 2, code -> byTwoBytes[(int) table.symbol(code)] = match(table, code));
    for (int length = 3; length <= 8; length++) {
      long mask = -1L >>> (64 - 8 * length);
      forEachOfLength(
          table,
          length,
          code -> {
            int slot = slotOf(table.symbol(code));
            longSymbols[slot] = table.symbol(code);
            longMasks[slot] = mask;
            longMatches[slot] = match(table, code);
            int start = (int) table.symbol(code) & 0xFFFF;
            byTwoBytes[start] = (short) -Math.abs(byTwoBytes[start]);
          });
    }
  }

  /** A coder whose table is made for this text. */
  public static SymbolCoder trainedOn(Values text) {
    return new SymbolCoder(SymbolTrainer.train(text));
  }

  /** The values as codes. Stretches of them are coded side by side, and then moved together. */
  public Values compress(Values text, Workshop.Bench bench) {
    Values coded = new Values(text.shape(), bench.borrow());
    coded.codedWith(table);
    Sink out = coded.data();
    out.reserve((long) MAX_GROWTH * text.data().size());
    int[] ends = new int[text.count()];
    Runs stretches = stretchesOf(text);
    List<Runnable> jobs = new ArrayList<>();
    for (int run = 0; run < stretches.count(); run++) {
      int from = stretches.from(run);
      int to = stretches.to(run);
      jobs.add(() -> code(text, from, to, out.array(), ends));
    }
    bench.inParallel(jobs);
    for (int run = 0; run < stretches.count(); run++) {
      int start = MAX_GROWTH * text.start(stretches.from(run));
      coded.addWrittenAt(start, ends, stretches.from(run), stretches.to(run));
    }
    return coded;
  }

  private static Runs stretchesOf(Values text) {
    int values = Math.max(1, text.count() / (text.data().size() / STRETCH_BYTES + 1));
    Runs stretches = new Runs();
    for (int from = 0; from < text.count(); from += values) {
      stretches.add(from, Math.min(text.count(), from + values));
    }
    return stretches;
  }

  private void code(Values text, int from, int to, byte[] target, int[] ends) {
    int at = MAX_GROWTH * text.start(from);
    for (int i = from; i < to; i++) {
      at = code(text.data().array(), text.start(i), text.start(i + 1), target, at);
      ends[i] = at;
    }
  }

  /** The slot of a symbol of three bytes or more, by its first three. */
  static int slotOf(long symbol) {
    return (((int) symbol << 8) * 0x9E3779B1) >>> 20;
  }

  /**
   * The longest symbol at the start of {@code word} that covers at most {@code available} bytes.
   */
  int longestMatch(long word, int available) {
    int slot = slotOf(word);
    int match = longMatches[slot];
    if ((word & longMasks[slot]) == longSymbols[slot] && match >> 8 <= available) {
      return match;
    }
    return Math.abs(available > 1 ? byTwoBytes[(int) word & 0xFFFF] : byOneByte[(int) word & 0xFF]);
  }

  private int code(byte[] text, int from, int to, byte[] target, int start) {
    int at = start;
    int position = from;
    while (position < to) {
      int match = byTwoBytes[Bytes.getUnsignedShort(text, position)];
      if (match < 0 || position + 1 == to) {
        match = longestMatch(Bytes.getLong(text, position), to - position);
        if (match == NO_SYMBOL) {
          target[at++] = (byte) SymbolTable.ESCAPE;
          match = 1 << 8 | (text[position] & 0xFF);
        }
      }
      target[at++] = (byte) match;
      position += match >> 8;
    }
    return at;
  }

  private static short match(SymbolTable table, int code) {
    return (short) (table.length(code) << 8 | code);
  }

  private static void forEachOfLength(SymbolTable table, int length, IntConsumer action) {
    for (int code = 0; code < table.count(); code++) {
      if (table.length(code) == length) {
        action.accept(code);
      }
    }
  }
}

package io.laketender.format.lance.internal.codec;

import io.laketender.format.lance.internal.bytes.Bytes;
import io.laketender.format.lance.internal.bytes.Sink;
import io.laketender.format.lance.internal.column.SymbolTable;
import io.laketender.format.lance.internal.column.Values;
import java.util.Arrays;
import java.util.function.IntConsumer;

/** Replaces text by the codes of a {@link SymbolTable}, taking the longest symbol at each step. */
public final class SymbolCoder {
  static final int SLOTS = 1 << 12;

  // A match is its code in the low byte, and above it the number of bytes that it covers.
  private static final int NO_SYMBOL = 1 << 8 | SymbolTable.ESCAPE;

  private final short[] byOneByte = new short[1 << 8];
  private final short[] byTwoBytes = new short[1 << 16];

  // Symbols of three bytes and more, one for each slot: its bytes, their mask, and its match.
  private final long[] longSymbols = new long[SLOTS];
  private final long[] longMasks = new long[SLOTS];
  private final short[] longMatches = new short[SLOTS];

  public SymbolCoder(SymbolTable table) {
    Arrays.fill(byOneByte, (short) NO_SYMBOL);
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
          });
    }
  }

  /** The values as codes, by a table made for them. */
  public static Values compress(Values text) {
    SymbolTable table = SymbolTrainer.train(text);
    SymbolCoder coder = new SymbolCoder(table);
    Values coded = new Values(text.shape());
    coded.codedWith(table);
    Sink out = coded.data();
    out.reserve(text.data().size() * 3L / 4);
    for (int i = 0; i < text.count(); i++) {
      out.reserve(2L * text.length(i));
      out.resize(
          coder.code(
              text.data().array(), text.start(i), text.start(i + 1), out.array(), out.size()));
      coded.addEndingAt(out.size());
    }
    return coded;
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
    return available > 1 ? byTwoBytes[(int) word & 0xFFFF] : byOneByte[(int) word & 0xFF];
  }

  private int code(byte[] text, int from, int to, byte[] target, int start) {
    int at = start;
    int position = from;
    while (position < to) {
      long word = Bytes.getLong(text, position);
      int match = longestMatch(word, to - position);
      target[at++] = (byte) match;
      if (match == NO_SYMBOL) {
        target[at++] = (byte) word;
      }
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

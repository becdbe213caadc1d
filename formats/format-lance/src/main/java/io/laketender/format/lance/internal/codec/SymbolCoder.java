package io.laketender.format.lance.internal.codec;

import io.laketender.format.lance.internal.bytes.Bytes;
import io.laketender.format.lance.internal.bytes.Sink;
import io.laketender.format.lance.internal.column.Runs;
import io.laketender.format.lance.internal.column.SymbolTable;
import io.laketender.format.lance.internal.column.Values;
import io.laketender.format.lance.internal.page.EncoderResources;
import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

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

  /**
   * The values as codes. Stretches of them are coded side by side, each into as much room as its
   * text takes, and then moved together. What did not fit is coded after that.
   */
  public Values compress(Values text, EncoderResources.Lease lease) {
    Values coded = new Values(text.shape(), lease.borrow(text.data().size()));
    coded.codedWith(table);
    byte[] room = coded.data().array();
    int[] ends = new int[text.count()];
    Runs stretches = stretchesOf(text);
    int[] reached = new int[stretches.count()];
    lease.inParallel(
        IntStream.range(0, stretches.count())
            .<Runnable>mapToObj(
                run ->
                    () ->
                        reached[run] =
                            codeWhatFits(text, stretches.from(run), stretches.to(run), room, ends))
            .toList());
    for (int run = 0; run < stretches.count() && stretches.from(run) == coded.count(); run++) {
      coded.addWrittenAt(text.start(stretches.from(run)), ends, stretches.from(run), reached[run]);
    }
    while (coded.count() < text.count()) {
      codeNext(text, coded);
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

  /** Codes values into the place that they have in the text, and returns the first that is left. */
  private int codeWhatFits(Values text, int from, int to, byte[] room, int[] ends) {
    int at = text.start(from);
    int end = text.start(to);
    int next = from;
    for (; next < to && text.length(next) <= (end - at) / MAX_GROWTH; next++) {
      at = code(text.data().array(), text.start(next), text.start(next + 1), room, at);
      ends[next] = at;
    }
    return next;
  }

  private void codeNext(Values text, Values coded) {
    int next = coded.count();
    Sink out = coded.data();
    out.reserve((long) MAX_GROWTH * text.length(next));
    out.resize(
        code(text.data().array(), text.start(next), text.start(next + 1), out.array(), out.size()));
    coded.addEndingAt(out.size());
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

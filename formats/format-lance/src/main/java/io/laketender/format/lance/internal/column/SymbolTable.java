package io.laketender.format.lance.internal.column;

import com.google.protobuf.ByteString;
import io.laketender.format.lance.internal.bytes.Bytes;
import io.laketender.format.lance.internal.bytes.MalformedException;
import io.laketender.format.lance.internal.bytes.Sink;
import io.laketender.format.lance.internal.bytes.Slice;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The symbols of FSST string compression: code n stands for symbol n, and {@link #ESCAPE} for the
 * byte after it.
 *
 * @see <a href="https://lance.org/format/file/encoding/#fsst">FSST</a>
 */
public final class SymbolTable {
  public static final int ESCAPE = 255;
  public static final int MAX_SYMBOLS = 255;

  private static final long MAGIC = 0x46535354L;
  private static final long IN_USE = 1 << 24;
  private static final int STORED_SIZE = 8 + 256 * 9;

  private final long[] symbols;
  private final byte[] lengths;
  private final int count;

  /** Takes symbols of 1 to 8 bytes, the first byte lowest. */
  public SymbolTable(long[] symbols, byte[] lengths, int count) {
    this.symbols = Arrays.copyOf(symbols, 256);
    this.lengths = Arrays.copyOf(lengths, 256);
    this.count = count;
  }

  /** The stored table, or empty if it says that the values were left as they are. */
  public static Optional<SymbolTable> parse(ByteString stored) {
    Slice in = Slice.of(stored.toByteArray());
    long header = in.read(8);
    MalformedException.require(header >>> 32 == MAGIC, "a symbol table has the wrong signature");
    if ((header & IN_USE) == 0) {
      return Optional.empty();
    }
    int count = (int) (header & 0xFF);
    long[] symbols = new long[count];
    byte[] lengths = new byte[count];
    Arrays.setAll(symbols, code -> in.read(8));
    for (int code = 0; code < count; code++) {
      lengths[code] = (byte) in.read(1);
      MalformedException.require(lengths[code] >= 0 && lengths[code] <= 8, "a symbol is too long");
    }
    return Optional.of(new SymbolTable(symbols, lengths, count));
  }

  public ByteString serialize() {
    Sink out = new Sink();
    out.writeInteger(8, MAGIC << 32 | IN_USE | count);
    for (int code = 0; code < count; code++) {
      out.writeInteger(8, symbols[code]);
    }
    out.write(lengths, 0, count);
    out.fill(STORED_SIZE - out.size(), 0);
    return ByteString.copyFrom(out.array(), 0, out.size());
  }

  public int count() {
    return count;
  }

  public long symbol(int code) {
    return symbols[code];
  }

  public int length(int code) {
    return lengths[code];
  }

  /** Appends what each of the {@code coded} values stands for, by a stored table. */
  public static void expand(ByteString stored, Values coded, Values out) {
    parse(stored)
        .ifPresentOrElse(
            table -> table.expand(coded, out), () -> out.append(coded, 0, coded.count()));
  }

  /** Appends what each of the {@code coded} values stands for. */
  public void expand(Values coded, Values out) {
    for (int i = 0; i < coded.count(); i++) {
      out.data().reserve(8L * coded.length(i));
      int end =
          expand(
              coded.data().array(),
              coded.start(i),
              coded.start(i + 1),
              out.data().array(),
              out.data().size());
      out.data().resize(end);
      out.addEndingAt(end);
    }
  }

  private int expand(byte[] codes, int from, int to, byte[] target, int start) {
    int at = start;
    int position = from;
    while (position < to) {
      int code = codes[position++] & 0xFF;
      if (code == ESCAPE) {
        target[at++] = codes[position++];
      } else {
        Bytes.putLong(target, at, symbols[code]);
        at += lengths[code];
      }
    }
    MalformedException.require(position == to, "a value ends in the middle of an escape");
    return at;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SymbolTable table
        && Arrays.equals(symbols, table.symbols)
        && Arrays.equals(lengths, table.lengths);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(symbols);
  }
}

package io.laketender.format.lance.internal.codec;

import io.laketender.format.lance.internal.bytes.Bytes;
import io.laketender.format.lance.internal.bytes.MalformedException;
import io.laketender.format.lance.internal.bytes.Sink;
import io.laketender.format.lance.internal.bytes.Slice;
import io.laketender.format.lance.internal.column.Values;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Packs blocks of 1,024 integers in the FastLanes order (Afroozeh and Boncz, 2023).
 *
 * <p>A block of T-bit integers is 1024/T independent lanes, each a stream of T-bit words, and the
 * lanes' words are interleaved. Every inner loop therefore runs across lanes with constant shifts.
 *
 * @see <a href="https://lance.org/format/file/encoding/#bitpacking">Bit packing</a>
 */
public final class BitPacker {
  public static final int BLOCK = 1024;

  private static final int[] GROUP_ORDER = {0, 4, 2, 6, 1, 5, 3, 7};

  private static final ThreadLocal<long[]> VALUES = ThreadLocal.withInitial(() -> new long[BLOCK]);
  private static final ThreadLocal<long[]> WORDS =
      ThreadLocal.withInitial(() -> new long[BLOCK + BLOCK / 8]);

  private BitPacker() {}

  /** The bytes of a block packed to {@code bits} each. */
  public static int packedBytes(long bits) {
    return (int) bits * (BLOCK / 8);
  }

  /** The bits that the largest value of each block needs. */
  public static int[] bitsByBlock(Values integers) {
    int[] bits = new int[(integers.count() + BLOCK - 1) / BLOCK];
    for (int block = 0; block < bits.length; block++) {
      int from = block * BLOCK;
      bits[block] = bitsNeeded(integers, from, Math.min(integers.count(), from + BLOCK));
    }
    return bits;
  }

  /** The bits that the largest value of a range needs. */
  public static int bitsNeeded(Values integers, int from, int to) {
    byte[] data = integers.data().array();
    int width = integers.width();
    int at = from * width;
    long union = 0;
    for (; at + 8 <= to * width; at += 8) {
      union |= Bytes.getLong(data, at);
    }
    for (; at < to * width; at += width) {
      union |= Bytes.get(data, at, width);
    }
    for (int shift = 32; shift >= 8 * width; shift /= 2) {
      union = (union | union >>> shift) & mask(shift);
    }
    return Bytes.bitsOf(union);
  }

  /** Appends up to a block of integers, padded with zeros. */
  public static void pack(Values integers, int from, int to, int bits, Sink out) {
    long[] values = VALUES.get();
    long[] words = WORDS.get();
    int width = integers.width();
    int wordBits = 8 * width;
    int lanes = BLOCK / wordBits;
    load(integers.data().array(), from * width, width, values, to - from);
    Arrays.fill(values, to - from, BLOCK, 0);
    Arrays.fill(words, 0, lanes * bits, 0);
    for (int row = 0; row < wordBits; row++) {
      int word = row * bits / wordBits * lanes;
      int shift = row * bits % wordBits;
      int first = firstOfRow(row);
      for (int lane = 0; lane < lanes; lane++) {
        words[word + lane] |= values[first + lane] << shift;
      }
      if (shift + bits > wordBits) {
        for (int lane = 0; lane < lanes; lane++) {
          words[word + lanes + lane] = values[first + lane] >>> (wordBits - shift);
        }
      }
    }
    store(words, lanes * bits, width, out);
  }

  /** Consumes a block, and appends its first {@code count} integers. */
  public static void unpack(Slice in, long packedBits, int count, Values out) {
    long[] values = VALUES.get();
    long[] words = WORDS.get();
    int width = out.width();
    int wordBits = 8 * width;
    MalformedException.require(
        Bytes.isIntegerWidth(width) && packedBits >= 0 && packedBits <= wordBits,
        "a packed width exceeds its type");
    int bits = (int) packedBits;
    int lanes = BLOCK / wordBits;
    long mask = mask(bits);
    load(in.array(), in.consume(packedBytes(bits)), width, words, lanes * bits);
    for (int row = 0; row < wordBits; row++) {
      int word = row * bits / wordBits * lanes;
      int shift = row * bits % wordBits;
      int first = firstOfRow(row);
      if (shift + bits > wordBits) {
        for (int lane = 0; lane < lanes; lane++) {
          values[first + lane] =
              (words[word + lane] >>> shift | words[word + lanes + lane] << (wordBits - shift))
                  & mask;
        }
      } else {
        for (int lane = 0; lane < lanes; lane++) {
          values[first + lane] = words[word + lane] >>> shift & mask;
        }
      }
    }
    store(values, count, width, out.data());
    out.addWritten(count);
  }

  private static int firstOfRow(int row) {
    return GROUP_ORDER[row / 8] * 16 + row % 8 * 128;
  }

  private static long mask(int bits) {
    return bits == Long.SIZE ? -1 : (1L << bits) - 1;
  }

  private static void load(byte[] source, int at, int width, long[] target, int count) {
    if (width == Long.BYTES) {
      ByteBuffer.wrap(source, at, count * width)
          .order(ByteOrder.LITTLE_ENDIAN)
          .asLongBuffer()
          .get(target, 0, count);
      return;
    }
    for (int i = 0; i < count; i++) {
      target[i] = Bytes.get(source, at + i * width, width);
    }
  }

  private static void store(long[] source, int count, int width, Sink out) {
    int at = out.extend((long) count * width);
    byte[] target = out.array();
    if (width == Long.BYTES) {
      ByteBuffer.wrap(target, at, count * width)
          .order(ByteOrder.LITTLE_ENDIAN)
          .asLongBuffer()
          .put(source, 0, count);
      return;
    }
    // Each word's high bytes are overwritten by the next, or fall in the sink's slack.
    for (int i = 0; i < count; i++) {
      Bytes.putLong(target, at + i * width, source[i]);
    }
  }
}

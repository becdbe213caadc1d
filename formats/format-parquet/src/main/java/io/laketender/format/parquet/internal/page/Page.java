package io.laketender.format.parquet.internal.page;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Decoded entries of one column: each a value, or a null at some level. */
public final class Page {
  /** Stands for indices that are all zero. */
  private static final int[] ONLY_VALUE = {};

  final int entries;

  /** Null if the column is not repeated. */
  final int @Nullable [] repetitions;

  /** Null if every entry is a value. */
  final int @Nullable [] definitions;

  final Values values;

  /** If present, the page's values are these positions in {@link #values}. */
  final int @Nullable [] indices;

  Page(
      int entries,
      int @Nullable [] repetitions,
      int @Nullable [] definitions,
      Values values,
      int @Nullable [] indices) {
    this.entries = entries;
    this.repetitions = repetitions;
    this.definitions = definitions;
    this.values = values;
    this.indices = indices;
  }

  public static Page ofLongs(long[] numbers) {
    ByteBuffer plain = ByteBuffer.allocate(numbers.length * Long.BYTES).order(LITTLE_ENDIAN);
    plain.asLongBuffer().put(numbers);
    return new Page(
        numbers.length, null, null, new Values(plain, Long.BYTES, numbers.length), null);
  }

  /** The numbers from {@code first} upwards. */
  public static Page counting(long first, int count) {
    byte[] plain = new byte[Math.multiplyExact(count, Long.BYTES)];
    for (int index = 0; index < count; index++) {
      Buffer.LONGS.set(plain, index * Long.BYTES, first + index);
    }
    return new Page(count, null, null, new Values(ByteBuffer.wrap(plain), Long.BYTES, count), null);
  }

  public static Page repeating(long number, int count) {
    return new Page(count, null, null, ofLongs(new long[] {number}).values, ONLY_VALUE);
  }

  public static Page repeating(String text, int count) {
    byte[] bytes = text.getBytes(UTF_8);
    Buffer plain = new Buffer();
    plain.writeInt(bytes.length);
    plain.write(bytes, 0, bytes.length);
    return new Page(count, null, null, new Values(plain, Leaf.VARIABLE_WIDTH, 1), ONLY_VALUE);
  }

  /** The entries of a flat INT64 column; a null among them is an error. */
  public LongStream longs() {
    if (valueCount() != entries) {
      throw new IllegalArgumentException("it holds a null");
    }
    return IntStream.range(0, entries)
        .mapToLong(
            index -> (long) Buffer.LONGS.get(values.bytes(), values.offset(position(index))));
  }

  /** Replaces each definition level, in this page's memory, by what {@code levels} has for it. */
  public Page redefined(int[] levels) {
    for (int entry = 0; definitions != null && entry < entries; entry++) {
      definitions[entry] = levels[definitions[entry]];
    }
    return this;
  }

  /** The first entry in a range that starts a row, or the end of the range. */
  int nextRowStart(int from, int to) {
    int entry = from;
    while (repetitions != null && entry < to && repetitions[entry] != 0) {
      entry++;
    }
    return entry;
  }

  int valueCount() {
    if (indices == null) {
      return values.count();
    }
    return isConstant() ? entries : indices.length;
  }

  /** Whether each entry is a row with a value. */
  boolean isDense() {
    return repetitions == null && definitions == null;
  }

  /** Some entries of a {@linkplain #isDense dense} page, moved together in this page's memory. */
  Page keeping(BitSet kept) {
    int count = kept.cardinality();
    if (indices == null) {
      return new Page(count, null, null, values.keeping(kept), null);
    }
    if (isConstant()) {
      return new Page(count, null, null, values, ONLY_VALUE);
    }
    int[] keptIndices = new int[count];
    long[] words = kept.toLongArray();
    int next = 0;
    for (int word = 0; word < words.length; word++) {
      for (long bits = words[word]; bits != 0; bits &= bits - 1) {
        keptIndices[next++] = indices[word * Long.SIZE + Long.numberOfTrailingZeros(bits)];
      }
    }
    return new Page(count, null, null, values, keptIndices);
  }

  /** Whether every entry is the first of {@link #values}. */
  boolean isConstant() {
    return indices == ONLY_VALUE;
  }

  /** Where among {@link #values} one of the page's values is. */
  int position(int index) {
    if (indices == null) {
      return index;
    }
    return isConstant() ? 0 : indices[index];
  }

  /**
   * How many of the entries {@code from} to {@code to} are at {@code level}; all if there are no
   * levels.
   */
  static int count(int @Nullable [] levels, int level, int from, int to) {
    if (levels == null) {
      return to - from;
    }
    int count = 0;
    for (int index = from; index < to; index++) {
      count += levels[index] == level ? 1 : 0;
    }
    return count;
  }
}

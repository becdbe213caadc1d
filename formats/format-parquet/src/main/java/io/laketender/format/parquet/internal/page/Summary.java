package io.laketender.format.parquet.internal.page;

import java.util.Arrays;
import java.util.Optional;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/** The counts and bounds of a column's values in a chunk or a file. NaN is outside the bounds. */
public final class Summary {
  private final Leaf leaf;
  private final ValueOrder order;
  private long values;
  private long nulls;
  private boolean containsNan;
  private byte @Nullable [] min;
  private byte @Nullable [] max;

  /** Whether the bound came from a footer that may have shortened it. */
  private boolean minIsLoose;

  private boolean maxIsLoose;

  /** Slices of a chunk share its dictionary, which needs only one look. */
  private @Nullable Values lastSeen;

  public Summary(Leaf leaf) {
    this.leaf = leaf;
    this.order = ValueOrder.of(leaf);
  }

  /**
   * What a footer says about a chunk, if it says all. Its writer must be one that gives no bounds
   * for a chunk with a NaN.
   */
  public static Optional<Summary> stated(Leaf leaf, ColumnMetaData chunk) {
    Statistics statistics = chunk.getStatistics();
    if (statistics == null || !statistics.isSetNull_count()) {
      return Optional.empty();
    }
    Summary summary = new Summary(leaf);
    summary.count(chunk.getNum_values(), chunk.getNum_values() - statistics.getNull_count());
    if (summary.values > 0 && summary.order != ValueOrder.NONE) {
      if (!statistics.isSetMin_value() || !statistics.isSetMax_value()) {
        return Optional.empty();
      }
      summary.min = statistics.getMin_value();
      summary.max = statistics.getMax_value();
      summary.minIsLoose = summary.isVariable() && !statistics.isIs_min_value_exact();
      summary.maxIsLoose = summary.isVariable() && !statistics.isIs_max_value_exact();
    }
    return Optional.of(summary);
  }

  public long values() {
    return values;
  }

  public long nulls() {
    return nulls;
  }

  public boolean containsNan() {
    return containsNan;
  }

  /** No value is below this one, which is in the plain encoding without a length. */
  public Optional<byte[]> lowerBound() {
    return Optional.ofNullable(min)
        .map(bound -> isVariable() ? ShortBounds.below(bound, isText()) : bound);
  }

  public Optional<byte[]> upperBound() {
    return Optional.ofNullable(max)
        .flatMap(bound -> isVariable() ? ShortBounds.above(bound, isText()) : Optional.of(bound));
  }

  public boolean isLowerBoundExact() {
    return !minIsLoose && lowerBound().filter(bound -> Arrays.equals(bound, min)).isPresent();
  }

  public boolean isUpperBoundExact() {
    return !maxIsLoose && upperBound().filter(bound -> Arrays.equals(bound, max)).isPresent();
  }

  public void add(Page page) {
    count(page.entries, page.valueCount());
    if (page.values != lastSeen) {
      includeAll(
          page.values.bytes(), page.values.offset(0), page.values.offset(page.values.count()));
      lastSeen = page.values;
    }
  }

  public void add(Summary other) {
    count(other.values + other.nulls, other.values);
    containsNan |= other.containsNan;
    if (other.min != null && other.max != null) {
      include(other.min, 0, other.min.length);
      include(other.max, 0, other.max.length);
      minIsLoose |= other.minIsLoose && Arrays.equals(min, other.min);
      maxIsLoose |= other.maxIsLoose && Arrays.equals(max, other.max);
    }
  }

  /** For a footer. With a NaN there are no bounds, since DuckDB sorts NaN above them. */
  public Statistics toStatistics() {
    Statistics statistics = new Statistics().setNull_count(nulls);
    if (!containsNan && upperBound().isPresent()) {
      byte[] lower = lowerBound().orElseThrow();
      byte[] upper = upperBound().orElseThrow();
      statistics.setMin_value(withZeroSign(lower, 0x80)).setIs_min_value_exact(isLowerBoundExact());
      statistics.setMax_value(withZeroSign(upper, 0)).setIs_max_value_exact(isUpperBoundExact());
    }
    return statistics;
  }

  void count(long entries, long defined) {
    values += defined;
    nulls += entries - defined;
  }

  void include(Buffer plain) {
    includeAll(plain.array(), 0, plain.size());
  }

  private void includeAll(byte[] plain, int from, int to) {
    int width = leaf.width();
    if (isVariable()) {
      includeByteArrays(plain, from, to);
    } else if (order == ValueOrder.BYTES || order == ValueOrder.DECIMAL) {
      for (int offset = from; offset < to; offset += width) {
        include(plain, offset, offset + width);
      }
    } else if (order == ValueOrder.SIGNED && width == Long.BYTES) {
      includeLongs(plain, from, to);
    } else if (order != ValueOrder.NONE) {
      includeNumbers(plain, from, to, width);
    }
  }

  private void includeLongs(byte[] bytes, int from, int to) {
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;
    for (int offset = from; offset < to; offset += Long.BYTES) {
      long value = (long) Buffer.LONGS.get(bytes, offset);
      least = Math.min(least, value);
      greatest = Math.max(greatest, value);
    }
    includeKeys(least, greatest, Long.BYTES);
  }

  /** Most values lie between the bounds by their first bytes alone. */
  private void includeByteArrays(byte[] bytes, int start, int end) {
    long lowest = Long.MAX_VALUE;
    long highest = Long.MIN_VALUE;
    for (int to = start; to < end; ) {
      int from = to + Integer.BYTES;
      to = from + (int) Buffer.INTS.get(bytes, to);
      long prefix = ValueOrder.prefixKey(bytes, from, to);
      if (prefix <= lowest || prefix >= highest) {
        include(bytes, from, to);
        lowest = Math.min(lowest, prefix);
        highest = Math.max(highest, prefix);
      }
    }
  }

  private void includeNumbers(byte[] bytes, int from, int to, int width) {
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;

    for (int offset = from; offset < to; offset += width) {
      long key = order.key(bytes, offset, width);
      // The key of a NaN is beyond that of every number.
      if (key <= least || key >= greatest) {
        if (order == ValueOrder.FLOATING && Double.isNaN(floating(bytes, offset, width))) {
          containsNan = true;
        } else {
          least = Math.min(least, key);
          greatest = Math.max(greatest, key);
        }
      }
    }
    includeKeys(least, greatest, width);
  }

  private void includeKeys(long least, long greatest, int width) {
    if (least <= greatest) {
      include(order.value(least, width), 0, width);
      include(order.value(greatest, width), 0, width);
    }
  }

  private void include(byte[] bytes, int from, int to) {
    if (min == null || order.compare(bytes, from, to, min) < 0) {
      min = Arrays.copyOfRange(bytes, from, to);
      minIsLoose = false;
    }
    if (max == null || order.compare(bytes, from, to, max) > 0) {
      max = Arrays.copyOfRange(bytes, from, to);
      maxIsLoose = false;
    }
  }

  /** The format asks for -0.0 as a minimum of zero, and for +0.0 as a maximum. */
  private byte[] withZeroSign(byte[] bound, int signByte) {
    if (order != ValueOrder.FLOATING || floating(bound, 0, bound.length) != 0) {
      return bound;
    }
    byte[] zero = new byte[bound.length];
    zero[zero.length - 1] = (byte) signByte;
    return zero;
  }

  private static double floating(byte[] bytes, int offset, int width) {
    return width == Float.BYTES
        ? Float.intBitsToFloat((int) Buffer.INTS.get(bytes, offset))
        : Double.longBitsToDouble((long) Buffer.LONGS.get(bytes, offset));
  }

  private boolean isVariable() {
    return leaf.width() == Leaf.VARIABLE_WIDTH;
  }

  private boolean isText() {
    return leaf.element().isSetConverted_type();
  }
}

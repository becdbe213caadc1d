package io.laketender.core.format;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The curve that clustered rows follow. Each key is replaced by its rank among a sample of its
 * values, so that skew does not matter, and the ranks' bits are interleaved.
 */
public record ZCurve(int keys) {
  /** Enough to find a rank to within a fraction of one step. */
  public static final int SAMPLE_ROWS = 1 << 15;

  /** Halving anything larger leaves parts of about three quarters of the target at least. */
  private static final double LARGEST_CELL = 1.45;

  private static final double SMALLEST_FILE = 0.5;

  /** Those of one key's rank. With two keys that makes 65,536 cells. */
  public int bits() {
    return Math.min(Byte.SIZE, (Long.SIZE - 2) / keys);
  }

  /**
   * Where the sorted sample of a key is divided. A value's rank is the number of these boundaries
   * that do not exceed it.
   */
  public int[] boundaries(int sampleSize) {
    return IntStream.range(1, 1 << bits())
        .map(step -> (int) (((long) step * sampleSize) >> bits()))
        .toArray();
  }

  /** The bits that the rank of one key gives a row's position on the curve. */
  public long spread(int key, int rank) {
    long position = 0;
    for (int bit = 0; bit < bits(); bit++) {
      position |= (long) (rank >> bit & 1) << (bit * keys + keys - 1 - key);
    }
    return position;
  }

  /**
   * The positions at which a new file starts, for about so many files. They lie between whole cells
   * of the curve, since a file that ended within one would span the ranges of both its halves.
   *
   * @param sample sorted positions of rows
   */
  public long[] cuts(long[] sample, double files) {
    double target = sample.length / files;
    NavigableMap<Long, Integer> cells = new TreeMap<>();
    divide(sample, 0, bits() * keys, target, cells);
    LongStream.Builder cuts = LongStream.builder();
    long filled = 0;
    for (Map.Entry<Long, Integer> cell : cells.entrySet()) {
      if (filled >= SMALLEST_FILE * target) {
        cuts.add(cell.getKey());
        filled = 0;
      }
      filled += cell.getValue();
    }
    return cuts.build().toArray();
  }

  /** Notes the start and the size of each cell within one that spans so many low bits. */
  private static void divide(
      long[] sample, long start, int bits, double target, Map<Long, Integer> cells) {
    int size = below(sample, start + (1L << bits)) - below(sample, start);
    if (size > LARGEST_CELL * target && bits > 0) {
      divide(sample, start, bits - 1, target, cells);
      divide(sample, start + (1L << (bits - 1)), bits - 1, target, cells);
    } else if (size > 0) {
      cells.put(start, size);
    }
  }

  private static int below(long[] sorted, long position) {
    int low = 0;
    for (int high = sorted.length; low < high; ) {
      int middle = (low + high) >>> 1;
      if (sorted[middle] < position) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}

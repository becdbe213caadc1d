package io.laketender.format.lance.internal.column;

import java.util.Arrays;

/** Rising ranges of rows that do not overlap. */
public final class Runs {
  private int[] bounds = new int[16];
  private int count;

  public int count() {
    return count;
  }

  /** The rows in all runs together. */
  public int rows() {
    int rows = 0;
    for (int run = 0; run < count; run++) {
      rows += to(run) - from(run);
    }
    return rows;
  }

  public int from(int run) {
    return bounds[2 * run];
  }

  public int to(int run) {
    return bounds[2 * run + 1];
  }

  public void add(int from, int to) {
    if (2 * count == bounds.length) {
      bounds = Arrays.copyOf(bounds, 4 * count);
    }
    bounds[2 * count] = from;
    bounds[2 * count + 1] = to;
    count++;
  }

  public void clear() {
    count = 0;
  }
}

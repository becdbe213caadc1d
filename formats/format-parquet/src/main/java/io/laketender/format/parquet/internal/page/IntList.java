package io.laketender.format.parquet.internal.page;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Levels or dictionary indices. While all are equal, which is usual, they take no memory. */
final class IntList {
  private static final int[] NONE = {};

  private int[] values = NONE;
  private int constant;
  private int size;

  int size() {
    return size;
  }

  void clear() {
    size = 0;
    values = NONE;
  }

  int get(int index) {
    return values.length == 0 ? constant : values[index];
  }

  void add(int value) {
    if (values.length == 0 && (size == 0 || value == constant)) {
      constant = value;
      size++;
    } else {
      reserve(1)[size++] = value;
    }
  }

  /** Adds a range of {@code levels}, or as many of {@code otherwise} if there are none. */
  void addAll(int @Nullable [] levels, int from, int to, int otherwise) {
    if (levels != null) {
      System.arraycopy(levels, from, reserve(to - from), size, to - from);
    } else if (values.length == 0 && (size == 0 || otherwise == constant)) {
      constant = otherwise;
    } else {
      Arrays.fill(reserve(to - from), size, size + to - from, otherwise);
    }
    size += to - from;
  }

  void encode(int bitWidth, Buffer target) {
    if (values.length == 0) {
      HybridRuns.encodeRun(constant, size, bitWidth, target);
    } else {
      HybridRuns.encode(values, size, bitWidth, target);
    }
  }

  void advance(int count) {
    size += count;
  }

  /** Makes room for {@code more} numbers; the caller fills them and calls {@link #advance}. */
  int[] reserve(int more) {
    if (more > values.length - size) {
      boolean wasConstant = values.length == 0;
      values = Arrays.copyOf(values, Math.max(Math.addExact(size, more), size * 2));
      if (wasConstant) {
        Arrays.fill(values, 0, size, constant);
      }
    }
    return values;
  }
}

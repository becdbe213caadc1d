package io.laketender.format.lance.internal.sort;

import io.laketender.core.concurrent.Workers;
import io.laketender.format.lance.internal.bytes.Bytes;
import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.column.Values;
import io.laketender.format.lance.internal.schema.Leaf;
import io.laketender.format.lance.internal.schema.ValueShape;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The same rows of several leaves, each row with a key. A key ends with the row's ordinal, its
 * place among the live rows of the sources, so no two are equal and the order is always the same.
 */
public final class Batch {
  private final List<Rows> columns;
  private final Values keys =
      new Values(ValueShape.variable(ValueShape.Kind.BINARY, Integer.BYTES));

  Batch(List<Leaf> leaves) {
    columns = leaves.stream().map(Rows::new).toList();
  }

  /**
   * The rows {@code rows[i]} of the batches {@code from[i]}, for the first {@code count} of them.
   */
  static Batch gather(Batch[] from, int[] rows, int count, Workers workers) {
    Batch gathered = new Batch(from[0].columns.stream().map(Rows::leaf).toList());
    List<Runnable> copies = new ArrayList<>();
    copies.add(
        () -> {
          for (int index = 0; index < count; index++) {
            gathered.keys.append(from[index].keys, rows[index], rows[index] + 1);
          }
        });
    for (int column = 0; column < gathered.columns.size(); column++) {
      int place = column;
      copies.add(
          () -> {
            Rows target = gathered.column(place);
            int fanOut = target.leaf().fanOut();
            for (int index = 0; index < count; index++) {
              target.append(
                  from[index].column(place), rows[index] * fanOut, (rows[index] + 1) * fanOut);
            }
          });
    }
    workers.run(copies);
    return gathered;
  }

  public Rows column(int place) {
    return columns.get(place);
  }

  List<Rows> columns() {
    return columns;
  }

  Values keys() {
    return keys;
  }

  public int count() {
    return keys.count();
  }

  public int ordinal(int row) {
    return ByteBuffer.wrap(keys.data().array()).getInt(keys.start(row + 1) - Integer.BYTES);
  }

  /** The first eight bytes of a row's key, filled up with zeros. */
  public long prefix(int row) {
    long bytes = Long.reverseBytes(Bytes.getLong(keys.data().array(), keys.start(row)));
    int missing = Long.BYTES - keys.length(row);
    return missing > 0 ? bytes >>> (Byte.SIZE * missing) << (Byte.SIZE * missing) : bytes;
  }

  int compare(int row, Batch other, int otherRow) {
    return Arrays.compareUnsigned(
        keys.data().array(),
        keys.start(row),
        keys.start(row + 1),
        other.keys.data().array(),
        other.keys.start(otherRow),
        other.keys.start(otherRow + 1));
  }

  long footprint() {
    long bytes = keys.footprint();
    for (Rows column : columns) {
      // With lists, each row also has its starts among the entries and among the values.
      bytes += column.footprint() + (column.leaf().hasLists() ? 2L * Integer.BYTES * count() : 0);
    }
    return bytes;
  }

  /** The rows in the order of their keys. */
  int[] sorted() {
    long[] prefixes = IntStream.range(0, count()).mapToLong(this::prefix).toArray();
    int[] rows = IntStream.range(0, count()).toArray();
    int[] merged = new int[rows.length];
    for (int width = 1; width < rows.length; width *= 2) {
      for (int start = 0; start < rows.length; start += 2 * width) {
        merge(
            rows,
            start,
            Math.min(start + width, rows.length),
            Math.min(start + 2 * width, rows.length),
            prefixes,
            merged);
      }
      int[] spare = rows;
      rows = merged;
      merged = spare;
    }
    return rows;
  }

  private void merge(int[] rows, int start, int middle, int end, long[] prefixes, int[] merged) {
    for (int left = start, right = middle, next = start; next < end; next++) {
      boolean takesLeft =
          right == end || (left < middle && isBefore(rows[left], rows[right], prefixes));
      merged[next] = rows[takesLeft ? left++ : right++];
    }
  }

  private boolean isBefore(int row, int other, long[] prefixes) {
    return prefixes[row] == prefixes[other]
        ? compare(row, this, other) < 0
        : Long.compareUnsigned(prefixes[row], prefixes[other]) < 0;
  }
}

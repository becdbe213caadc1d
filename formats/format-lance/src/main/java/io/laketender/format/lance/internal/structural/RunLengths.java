package io.laketender.format.lance.internal.structural;

import io.laketender.format.lance.internal.bytes.Bytes;
import io.laketender.format.lance.internal.bytes.MalformedException;
import io.laketender.format.lance.internal.bytes.Sink;
import io.laketender.format.lance.internal.bytes.Slice;
import io.laketender.format.lance.internal.column.Values;

/**
 * Run-length encoding: one buffer of values, and one of how often each repeats.
 *
 * @see <a href="https://lance.org/format/file/encoding/#run-length-encoding-rle">Run lengths</a>
 */
final class RunLengths {
  private static final int MAX_RUN = 255;
  private static final int PROBES = 1024;

  /** Runs cost a byte each, so even of 8-byte values more than one in nine has to be a repeat. */
  private static final int RARE_REPEATS = 20;

  private RunLengths() {}

  /** The bytes that a range takes as runs; counting stops once that passes {@code limit}. */
  static long bytesFor(Values integers, int from, int to, long limit) {
    byte[] data = integers.data().array();
    int width = integers.width();
    long maxRuns = limit / (width + 1);
    int runs = 0;
    int length = MAX_RUN;
    long previous = 0;
    for (int i = from; i < to && runs <= maxRuns; i++) {
      long value = Bytes.get(data, i * width, width);
      if (value != previous || length == MAX_RUN) {
        runs++;
        length = 0;
      }
      length++;
      previous = value;
    }
    return runs * (width + 1L);
  }

  /** Whether runs may pay, by a sample that spares most pages the exact count. */
  static boolean seemLikely(Values integers) {
    int step = Math.max(1, integers.count() / PROBES) | 1;
    int probes = 0;
    int repeats = 0;
    for (int i = 1; i < integers.count(); i += step, probes++) {
      repeats += integers.integer(i) == integers.integer(i - 1) ? 1 : 0;
    }
    return step == 1 || repeats * RARE_REPEATS >= probes;
  }

  static void encode(Values integers, int from, int to, Sink values, Sink lengths) {
    for (int start = from; start < to; ) {
      int end = endOfRun(integers, start, to);
      values.writeInteger(integers.width(), integers.integer(start));
      lengths.writeInteger(1, end - start);
      start = end;
    }
  }

  /** The last run may reach past {@code count}. */
  static void decode(Slice values, Slice lengths, int lengthWidth, int count, Values out) {
    MalformedException.require(lengthWidth > 0, "runs have no lengths");
    for (int left = count; left > 0; ) {
      int run = Math.min(left, MalformedException.size(lengths.read(lengthWidth)));
      out.addRepeated(values.take(out.width()), run);
      left -= run;
    }
  }

  private static int endOfRun(Values integers, int start, int to) {
    long value = integers.integer(start);
    int limit = Math.min(to, start + MAX_RUN);
    int end = start + 1;
    while (end < limit && integers.integer(end) == value) {
      end++;
    }
    return end;
  }
}

package io.laketender.format.lance.internal.structural;

import io.laketender.format.lance.internal.bytes.MalformedException;
import io.laketender.format.lance.internal.bytes.Sink;
import io.laketender.format.lance.internal.bytes.Slice;
import io.laketender.format.lance.internal.column.Values;

/** Run-length encoding: one buffer of values, and one of how often each repeats. */
final class RunLengths {
  private static final int MAX_RUN = 255;

  private RunLengths() {}

  /** The bytes that a range takes as runs; counting stops once that passes {@code limit}. */
  static long bytesFor(Values integers, int from, int to, long limit) {
    long bytes = 0;
    for (int start = from; start < to && bytes <= limit; start = endOfRun(integers, start, to)) {
      bytes += integers.width() + 1;
    }
    return bytes;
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

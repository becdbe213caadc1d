package io.laketender.format.lance.internal.column;

import io.laketender.format.lance.internal.bytes.Bitmaps;
import io.laketender.format.lance.internal.bytes.Sink;
import io.laketender.format.lance.internal.bytes.Slice;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * Small numbers by index, which take no memory while they are all 0. They are set in rising order.
 */
public final class Flags {
  private final Sink stored = new Sink();

  public int get(int index) {
    return index < stored.size() ? stored.array()[index] : 0;
  }

  public void set(int index, int value) {
    if (value != 0) {
      stored.fill(index - stored.size(), 0);
      stored.writeInteger(1, value);
    }
  }

  /** Sets {@code count} flags from {@code index} on. */
  public void fill(int index, int count, int value) {
    if (value != 0) {
      stored.fill(index - stored.size(), 0);
      stored.fill(count, value);
    }
  }

  /**
   * Consumes a bitmap of {@code count} bits, and sets a flag from {@code index} on for each bit
   * that is clear.
   */
  public void setWhereInvalid(int index, Slice validity, int count) {
    int from = validity.consume(Bitmaps.bytesFor(count));
    for (int i = 0; i < count; i++) {
      set(index + i, ~(validity.array()[from + (i >> 3)] >> (i & 7)) & 1);
    }
  }

  /** Appends a bitmap with a bit set for each flag of a range that is 0. */
  public void writeValidity(int from, int to, Sink out) {
    int at = out.size();
    out.fill(Bitmaps.bytesFor(to - from), 0);
    for (int i = 0; i < to - from; i++) {
      if (get(from + i) == 0) {
        out.array()[at + (i >> 3)] |= (byte) (1 << (i & 7));
      }
    }
  }

  void copy(int index, Flags source, int from, int to) {
    int length = Math.min(to, source.stored.size()) - from;
    if (length > 0) {
      stored.fill(index - stored.size(), 0);
      stored.write(source.stored.array(), from, length);
    }
  }

  /** Drops the flags outside some runs of {@code width} flags for each row. */
  void keep(Runs runs, int width) {
    int kept = 0;
    for (int run = 0; run < runs.count() && runs.from(run) * width < stored.size(); run++) {
      int length = Math.min(runs.to(run) * width, stored.size()) - runs.from(run) * width;
      stored.moveBack(runs.from(run) * width, kept, length);
      kept += length;
    }
    stored.resize(kept);
  }

  /** An index from which on every flag is 0. */
  public int extent() {
    return stored.size();
  }

  public void writeTo(DataOutput out) throws IOException {
    out.writeInt(stored.size());
    out.write(stored.array(), 0, stored.size());
  }

  /** Reads what {@link #writeTo} wrote. No flag may be set yet. */
  public void readFrom(DataInput in) throws IOException {
    stored.extend(in.readInt());
    in.readFully(stored.array(), 0, stored.size());
  }

  public boolean any() {
    for (int i = 0; i < stored.size(); i++) {
      if (stored.array()[i] != 0) {
        return true;
      }
    }
    return false;
  }

  void clear() {
    stored.resize(0);
  }
}

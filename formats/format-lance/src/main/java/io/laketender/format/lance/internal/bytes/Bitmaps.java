package io.laketender.format.lance.internal.bytes;

/** Converts between bitmaps, lowest bit first, and one byte for each bit. */
public final class Bitmaps {
  private Bitmaps() {}

  public static long bytesFor(long bits) {
    return (bits + 7) / 8;
  }

  /** Consumes a bitmap of {@code count} bits, and appends a 0 or a 1 for each. */
  public static void expand(Slice bitmap, long count, Sink out) {
    int from = bitmap.consume(bytesFor(count));
    int at = out.extend(count);
    byte[] source = bitmap.array();
    byte[] target = out.array();
    for (int i = 0; i < count; i++) {
      target[at + i] = (byte) ((source[from + (i >> 3)] >> (i & 7)) & 1);
    }
  }

  /** Appends a bitmap with a bit set for each byte of {@code flags} that is 1. */
  public static void pack(Slice flags, Sink out) {
    int at = out.size();
    out.fill(bytesFor(flags.remaining()), 0);
    byte[] source = flags.array();
    byte[] target = out.array();
    for (int i = 0; i < flags.remaining(); i++) {
      target[at + (i >> 3)] |= (byte) ((source[flags.position() + i] & 1) << (i & 7));
    }
  }
}

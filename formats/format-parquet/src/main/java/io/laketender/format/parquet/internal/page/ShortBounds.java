package io.laketender.format.parquet.internal.page;

import java.util.Arrays;
import java.util.Optional;

/** Cuts long bounds to the 256 bytes that DuckLake keeps; text stays valid UTF-8. */
final class ShortBounds {
  private static final int LONGEST = 256;

  private ShortBounds() {}

  static byte[] below(byte[] value, boolean text) {
    if (value.length <= LONGEST) {
      return value;
    }
    int length = LONGEST;
    while (text && length > 0 && isContinuation(value[length])) {
      length--;
    }
    return Arrays.copyOf(value, length);
  }

  /** Empty if no short value is above this one. */
  static Optional<byte[]> above(byte[] value, boolean text) {
    if (value.length <= LONGEST) {
      return Optional.of(value);
    }
    byte[] prefix = below(value, text);
    for (int last = prefix.length - 1; last >= 0; last--) {
      boolean endsCharacter = last + 1 == prefix.length || !isContinuation(prefix[last + 1]);
      if (text ? endsCharacter && staysValidIfRaised(prefix[last]) : prefix[last] != (byte) 0xFF) {
        byte[] raised = Arrays.copyOf(prefix, last + 1);
        raised[last]++;
        return Optional.of(raised);
      }
    }
    return Optional.empty();
  }

  private static boolean staysValidIfRaised(byte last) {
    return last != 0x7F && last != (byte) 0xBF;
  }

  private static boolean isContinuation(byte value) {
    return (value & 0xC0) == 0x80;
  }
}

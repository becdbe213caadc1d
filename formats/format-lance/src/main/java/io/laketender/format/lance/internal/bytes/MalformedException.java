package io.laketender.format.lance.internal.bytes;

import java.io.Serial;

/**
 * Stored bytes contradict the format. Whoever knows the file turns this into an error that names
 * it.
 */
public final class MalformedException extends RuntimeException {
  @Serial private static final long serialVersionUID = 1L;

  /** The largest buffer, and the most values in one, that is read. Lance aims at 8 MiB. */
  private static final int MAX_SIZE = 1 << 30;

  public MalformedException(String problem) {
    super(problem);
  }

  public static void require(boolean condition, String problem) {
    if (!condition) {
      throw new MalformedException(problem);
    }
  }

  /** A size or count from a file, refused before it can drive a huge allocation. */
  public static int size(long stored) {
    if (stored < 0 || stored > MAX_SIZE) {
      throw new MalformedException(
          "a size of " + Long.toUnsignedString(stored) + " is past the limit of 1 GiB");
    }
    return (int) stored;
  }
}

package io.laketender.core.storage;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Hands on the large arrays of pages and of an upload's parts, which live too long to be collected
 * cheaply. The references are weak, so a spare array takes no memory that garbage would not.
 */
public final class SpareArrays {
  private static final int SMALLEST = 256 << 10;
  private static final int MOST_SPARES = 64;
  private static final List<WeakReference<byte[]>> SPARE = new ArrayList<>();

  private SpareArrays() {}

  /** An array of zeros with at least {@code least} bytes, and at most {@code most}. */
  public static byte[] take(int least, long most) {
    byte[] spare = most < SMALLEST ? null : smallestSpare(least, most);
    if (spare == null) {
      return new byte[least];
    }
    Arrays.fill(spare, (byte) 0);
    return spare;
  }

  /** Nothing may read or write the array afterwards. */
  public static void giveBack(byte[] array) {
    if (array.length >= SMALLEST) {
      synchronized (SPARE) {
        if (SPARE.size() == MOST_SPARES) {
          SPARE.remove(0);
        }
        SPARE.add(new WeakReference<>(array));
      }
    }
  }

  private static byte @Nullable [] smallestSpare(int least, long most) {
    synchronized (SPARE) {
      byte[] best = null;
      int place = 0;
      for (int i = 0; i < SPARE.size(); i++) {
        byte[] array = SPARE.get(i).get();
        if (array != null
            && array.length >= least
            && array.length <= (best == null ? most : best.length)) {
          best = array;
          place = i;
        }
      }
      if (best != null) {
        SPARE.remove(place);
      }
      return best;
    }
  }
}

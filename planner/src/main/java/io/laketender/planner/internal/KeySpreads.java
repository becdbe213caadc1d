package io.laketender.planner.internal;

import io.laketender.core.plan.Fragment;
import io.laketender.core.plan.KeyRange;
import io.laketender.core.report.KeySpread;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleToIntFunction;

/** Works out how well the fragments' ranges of a key set them apart. */
public final class KeySpreads {
  private KeySpreads() {}

  /** The spread of a key. A fragment without a range holds none of its values. */
  public static KeySpread of(String key, List<Fragment> fragments, Map<Long, KeyRange> ranges) {
    double[] firsts = ranges.values().stream().mapToDouble(KeyRange::first).sorted().toArray();
    double[] lasts = ranges.values().stream().mapToDouble(KeyRange::last).sorted().toArray();
    // Ranks are whole numbers, so a quarter moves a probe off each of them.
    DoubleToIntFunction holding = at -> below(firsts, at + 0.25) - below(lasts, at - 0.25);
    double read = 0;
    long rows = 0;
    for (Fragment fragment : fragments) {
      KeyRange range = ranges.get(fragment.id());
      if (range != null) {
        double middle = range.first() / 2.0 + range.last() / 2.0;
        read += (double) fragment.liveRows() * holding.applyAsInt(middle);
        rows += fragment.liveRows();
      }
    }
    int unknown = Collections.frequency(ranges.values(), KeyRange.ALL);
    int most =
        ranges.values().stream()
            .filter(range -> !range.equals(KeyRange.ALL))
            .mapToInt(range -> holding.applyAsInt((double) range.first()))
            .max()
            .orElse(unknown);
    return new KeySpread(key, rows == 0 ? 0 : read / rows, most);
  }

  private static int below(double[] sorted, double probe) {
    return -Arrays.binarySearch(sorted, probe) - 1;
  }
}

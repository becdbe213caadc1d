package io.laketender.core.option;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.stream.IntStream;

/** Words for a key that is not known. */
public final class Spelling {
  private Spelling() {}

  /** The known key that the fewest edits lead to; of several, the first by name. */
  public static String nearest(String typed, Collection<String> known) {
    String plain = typed.toLowerCase(Locale.ROOT);
    return known.stream()
        .sorted()
        .min(Comparator.comparingInt(key -> edits(plain, key)))
        .orElseThrow();
  }

  /** Levenshtein's distance. */
  private static int edits(String from, String to) {
    int[] row = IntStream.rangeClosed(0, to.length()).toArray();
    for (int read = 1; read <= from.length(); read++) {
      int diagonal = row[0]++;
      for (int made = 1; made <= to.length(); made++) {
        int replacing = diagonal + (from.charAt(read - 1) == to.charAt(made - 1) ? 0 : 1);
        diagonal = row[made];
        row[made] = Math.min(replacing, 1 + Math.min(row[made], row[made - 1]));
      }
    }
    return row[to.length()];
  }
}

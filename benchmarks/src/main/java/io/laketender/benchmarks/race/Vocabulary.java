package io.laketender.benchmarks.race;

import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** The text that every format's rows are made of; the same on each run. */
public final class Vocabulary {
  public static final int WORDS_PER_MESSAGE = 8;
  public static final List<String> WORDS = randomWords(1_000);
  public static final List<String> KINDS =
      List.of("view", "click", "search", "login", "logout", "purchase", "refund", "error");

  private Vocabulary() {}

  private static List<String> randomWords(int count) {
    SplittableRandom random = new SplittableRandom(1);
    return Stream.generate(() -> randomWord(random)).limit(count).toList();
  }

  private static String randomWord(SplittableRandom random) {
    int[] letters = random.ints(random.nextInt(3, 10), 'a', 'z' + 1).toArray();
    return new String(letters, 0, letters.length);
  }
}

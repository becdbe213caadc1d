package io.laketender.simulation;

import java.util.Collection;
import java.util.List;
import java.util.SplittableRandom;

/** The random choices of one history, which all follow from its seed. */
final class Dice {
  private final SplittableRandom random;

  Dice(long seed) {
    random = new SplittableRandom(seed);
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  boolean oneIn(int chances) {
    return below(chances) == 0;
  }

  <T> T pick(Collection<T> choices) {
    return List.copyOf(choices).get(below(choices.size()));
  }

  /** A few of the choices, or most of them. */
  <T> List<T> some(Collection<T> choices) {
    int chances = pick(List.of(8, 3, 2));
    boolean most = oneIn(6);
    return choices.stream().filter(choice -> oneIn(chances) != most).toList();
  }
}

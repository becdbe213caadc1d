package io.laketender.core.plan;

import java.util.Arrays;

/** How readily a fragment is rewritten in order to grow it. */
public enum Strategy {
  /** Merge whatever is not full, as the formats' own calls do. */
  FULL,
  /** Leave a large fragment alone until its small neighbours add up to several times its size. */
  TIERED;

  /** Reads a name in any case. */
  public static Strategy parse(String text) {
    return Arrays.stream(values())
        .filter(strategy -> strategy.name().equalsIgnoreCase(text.strip()))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("expected full or tiered"));
  }
}

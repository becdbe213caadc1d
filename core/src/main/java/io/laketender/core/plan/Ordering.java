package io.laketender.core.plan;

import io.laketender.core.option.CommonOptions;
import java.util.Map;
import java.util.Optional;

/**
 * How far a table's fragments are in the order that it should have. A <em>run</em> is a set of
 * fragments whose rows are in that order across all of them, as those that one task wrote are.
 *
 * @param runs the run of each fragment that is in one, by its id
 * @param ranges of the fragments' keys, by id. One that is left out may hold any key
 * @param tiesOverlap whether ranges that only touch may hide rows that are out of order, as they do
 *     if they show the first of several keys
 * @param joinsSmallFiles whether a run that is cheap to rewrite is merged however little joins it
 * @param maxBytes the most that one task may put in order
 */
public record Ordering(
    Map<Long, String> runs,
    Map<Long, KeyRange> ranges,
    boolean tiesOverlap,
    boolean joinsSmallFiles,
    long maxBytes) {
  /** For {@link CommonOptions#MAX_SORT_BYTES}. */
  public static final long DEFAULT_MAX_BYTES = 32L << 30;

  public Ordering {
    runs = Map.copyOf(runs);
    ranges = Map.copyOf(ranges);
  }

  public Optional<String> runOf(Fragment fragment) {
    return Optional.ofNullable(runs.get(fragment.id()));
  }

  public KeyRange rangeOf(Fragment fragment) {
    return ranges.getOrDefault(fragment.id(), KeyRange.ALL);
  }
}

package io.laketender.core.plan;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The lowest and the highest key of a fragment, as ranks among those of the table's fragments. So
 * the planner compares ranges without knowing a type.
 */
public record KeyRange(long first, long last) {
  /** For a fragment that may hold any key. */
  public static final KeyRange ALL = new KeyRange(Long.MIN_VALUE, Long.MAX_VALUE);

  /** The lowest and the highest key themselves. */
  public record Bounds<T>(T first, T last) {}

  /** Ranks the bounds of fragments, which are given by their ids. */
  public static <T> Map<Long, KeyRange> rank(
      Map<Long, Bounds<T>> bounds, Comparator<? super T> order) {
    List<T> keys =
        bounds.values().stream()
            .flatMap(each -> Stream.of(each.first(), each.last()))
            .collect(Collectors.toCollection(() -> new TreeSet<T>(order)))
            .stream()
            .toList();
    Map<Long, KeyRange> ranges = new HashMap<>();
    bounds.forEach(
        (id, each) ->
            ranges.put(
                id,
                new KeyRange(
                    Collections.binarySearch(keys, each.first(), order),
                    Collections.binarySearch(keys, each.last(), order))));
    return ranges;
  }
}

package io.laketender.planner.internal;

import io.laketender.core.plan.Fragment;
import io.laketender.core.plan.KeyRange;
import io.laketender.core.plan.Ordering;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Chooses the fragments to put in order together. Those that are in no run always are. A run joins
 * them only where its range meets theirs, and only once the lighter ones there add up to half of
 * it. So a small append leaves the table alone, a row is rewritten a logarithmic number of times,
 * and a key lies in a logarithmic number of runs.
 */
final class RunMerging {
  /** A task numbers its rows with an int. */
  private static final long MAX_ROWS = 1 << 30;

  private final Ordering ordering;
  private final Packing packing;
  private final Predicate<Fragment> rewrittenAnyway;

  /** For each fragment of a run in a bin, how many of that run the bin has. */
  private final Map<Long, Integer> runLengths = new HashMap<>();

  RunMerging(Ordering ordering, Packing packing, Predicate<Fragment> rewrittenAnyway) {
    this.ordering = ordering;
    this.packing = packing;
    this.rewrittenAnyway = rewrittenAnyway;
  }

  /** The bins in the order of their keys, each with what is cheapest to put in order first. */
  List<List<Fragment>> bins(List<Fragment> candidates, Skips skips) {
    List<List<Fragment>> bins = new ArrayList<>();
    for (List<Fragment> group : grouped(candidates, Fragment::groupKey)) {
      joinSmallNeighbours(overlapping(group)).forEach(stretch -> collect(stretch, bins, skips));
    }
    return bins;
  }

  /**
   * Whether part of a bin is worth rewriting. Cutting pieces from runs would only make more of
   * them, and a series of budgeted calls would never end.
   */
  boolean gainsSomething(List<Fragment> part) {
    if (part.stream().anyMatch(each -> isLoose(each) || rewrittenAnyway.test(each))) {
      return true;
    }
    return grouped(part, ordering::runOf).stream()
            .filter(run -> run.size() == runLengths.getOrDefault(run.get(0).id(), 0))
            .count()
        > 1;
  }

  private void collect(List<Fragment> stretch, List<List<Fragment>> bins, Skips skips) {
    List<Fragment> bin = new ArrayList<>();
    SourceAmount load = SourceAmount.NONE;
    for (Fragment loose : stretch.stream().filter(this::isLoose).toList()) {
      if (!bin.isEmpty() && !fitsOneTask(load.plus(SourceAmount.of(loose)))) {
        bins.add(bin);
        bin = new ArrayList<>();
        load = SourceAmount.NONE;
      }
      bin.add(loose);
      load = load.plus(SourceAmount.of(loose));
    }
    List<List<Fragment>> runs =
        grouped(stretch.stream().filter(each -> !isLoose(each)).toList(), ordering::runOf).stream()
            .sorted(Comparator.comparingLong(RunMerging::rows))
            .toList();
    int merged = runsWorthMerging(runs, load);
    for (List<Fragment> run : runs.subList(0, merged)) {
      bin.addAll(run);
      run.forEach(each -> runLengths.put(each.id(), run.size()));
    }
    boolean settled = runs.size() == 1 && bin.isEmpty();
    for (List<Fragment> run : runs.subList(merged, runs.size())) {
      for (Fragment fragment : run) {
        if (rewrittenAnyway.test(fragment)) {
          bins.add(List.of(fragment));
        } else {
          skips.add(settled ? "already in order" : "merging it does not pay yet", fragment);
        }
      }
    }
    if (!bin.isEmpty()) {
      bins.add(bin);
    }
  }

  /** How many of the runs, which rise in weight. Rows are weighed, as a rewrite changes bytes. */
  private int runsWorthMerging(List<List<Fragment>> runs, SourceAmount loose) {
    int merged = 0;
    SourceAmount lighter = loose;
    for (int index = 0; index < runs.size(); index++) {
      List<Fragment> run = runs.get(index);
      SourceAmount together = lighter.plus(SourceAmount.of(run));
      if (!fitsOneTask(together)) {
        break;
      }
      long cost = rows(run.stream().filter(each -> !isFree(each)).toList());
      if ((lighter.fragments() > 0 && 2 * lighter.liveRows() >= cost) || isCrumbled(run)) {
        merged = index + 1;
      }
      lighter = together;
    }
    return merged;
  }

  private boolean fitsOneTask(SourceAmount load) {
    return load.bytes() <= ordering.maxBytes() && load.liveRows() <= MAX_ROWS;
  }

  private boolean isFree(Fragment fragment) {
    return rewrittenAnyway.test(fragment)
        || (ordering.joinsSmallFiles() && packing.isCheap(fragment));
  }

  /** As after many deletes, or once the target was raised. What a task leaves never is. */
  private boolean isCrumbled(List<Fragment> run) {
    long crumbs = run.stream().filter(each -> packing.fullness(each) < 0.25).count();
    return 2 * crumbs > run.size() + 1;
  }

  /** Divides fragments where no range spans the divide, and returns the parts in order. */
  private List<List<Fragment>> overlapping(List<Fragment> group) {
    List<Fragment> byKey = new ArrayList<>(group);
    byKey.sort(
        Comparator.comparing(
            ordering::rangeOf,
            Comparator.comparingLong(KeyRange::first).thenComparingLong(KeyRange::last)));
    List<List<Fragment>> stretches = new ArrayList<>();
    long reach = Long.MIN_VALUE;
    Set<Optional<String>> reaching = new HashSet<>();
    for (Fragment fragment : byKey) {
      KeyRange range = ordering.rangeOf(fragment);
      Optional<String> run = ordering.runOf(fragment);
      boolean tied =
          ordering.tiesOverlap()
              && range.first() == reach
              && (run.isEmpty() || !reaching.equals(Set.of(run)));
      if (stretches.isEmpty() || (range.first() >= reach && !tied)) {
        stretches.add(new ArrayList<>());
      }
      stretches.get(stretches.size() - 1).add(fragment);
      if (range.last() > reach) {
        reach = range.last();
        reaching.clear();
      }
      if (range.last() == reach) {
        reaching.add(run);
      }
    }
    return stretches;
  }

  /** Rows that come in order overlap nothing, but their small fragments still have to grow. */
  private List<List<Fragment>> joinSmallNeighbours(List<List<Fragment>> stretches) {
    List<List<Fragment>> joined = new ArrayList<>();
    boolean open = false;
    for (List<Fragment> stretch : stretches) {
      boolean small = stretch.stream().allMatch(each -> packing.fullness(each) < 0.5);
      if (!(open && small)) {
        joined.add(new ArrayList<>());
      }
      joined.get(joined.size() - 1).addAll(stretch);
      open = small;
    }
    return joined;
  }

  private boolean isLoose(Fragment fragment) {
    return ordering.runOf(fragment).isEmpty();
  }

  private static long rows(List<Fragment> fragments) {
    return fragments.stream().mapToLong(Fragment::liveRows).sum();
  }

  private static Collection<List<Fragment>> grouped(
      List<Fragment> fragments, Function<Fragment, ?> key) {
    return fragments.stream()
        .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
        .values();
  }
}

package io.laketender.planner.internal;

import io.laketender.core.plan.Fragment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Finds the parts of a run where merging pays: those in which each fragment at least quadruples, or
 * that fill a fragment for good. A row is thus rewritten a logarithmic number of times: about five
 * over a thousand equal appends, against five hundred if every run were merged whole.
 */
record Tiers(Packing packing, Predicate<Fragment> rewrittenAnyway) {
  private static final int GROWTH = 4;

  List<List<Fragment>> worthMerging(List<Fragment> run, Skips skips) {
    List<List<Fragment>> tiers = new ArrayList<>();
    collect(run, tiers, skips);
    return tiers;
  }

  // Each level sets aside over a quarter of the weight, which keeps the recursion shallow.
  private void collect(List<Fragment> run, List<List<Fragment>> tiers, Skips skips) {
    if (run.isEmpty()) {
      return;
    }
    long total = run.stream().mapToLong(packing::weight).sum();
    int costliest = costliest(run);
    if (total >= packing.target() || total / GROWTH >= cost(run.get(costliest))) {
      tiers.add(run);
      return;
    }
    collect(run.subList(0, costliest), tiers, skips);
    skips.add("merging it does not pay yet", run.get(costliest));
    collect(run.subList(costliest + 1, run.size()), tiers, skips);
  }

  private int costliest(List<Fragment> run) {
    int costliest = 0;
    for (int index = 1; index < run.size(); index++) {
      if (cost(run.get(index)) > cost(run.get(costliest))) {
        costliest = index;
      }
    }
    return costliest;
  }

  private long cost(Fragment fragment) {
    return rewrittenAnyway.test(fragment) || packing.isCheap(fragment)
        ? 0
        : packing.weight(fragment);
  }
}

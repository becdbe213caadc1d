package io.laketender.planner.internal;

import io.laketender.core.plan.Fragment;
import io.laketender.core.report.RemainingWork;
import io.laketender.core.table.CompactionPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Keeps whole bins, in order, until one would exceed the budget. If that leaves none, part of a bin
 * is taken instead, so that a series of small runs makes progress.
 */
record BudgetCut(CompactionPolicy.Budget budget, Predicate<List<Fragment>> gainsSomething) {
  PlannedWork apply(List<List<Fragment>> bins, Skips skips) {
    int whole = wholeBinsThatFit(bins);
    List<List<Fragment>> taken = new ArrayList<>(bins.subList(0, whole));
    SourceAmount left = SourceAmount.NONE;
    long tasksLeft = 0;
    for (List<Fragment> bin : bins.subList(whole, bins.size())) {
      List<Fragment> rest = taken.isEmpty() && budget.tasks() > 0 ? takePart(bin, taken) : bin;
      skips.addAll("beyond this run's budget", rest);
      left = left.plus(SourceAmount.of(rest));
      tasksLeft += rest.isEmpty() ? 0 : 1;
    }
    return new PlannedWork(
        taken,
        skips.toList(),
        new RemainingWork(tasksLeft, left.fragments(), left.liveRows(), left.bytes()));
  }

  private int wholeBinsThatFit(List<List<Fragment>> bins) {
    SourceAmount load = SourceAmount.NONE;
    int count = 0;
    while (count < bins.size() && count < budget.tasks()) {
      load = load.plus(SourceAmount.of(bins.get(count)));
      if (!load.fits(budget)) {
        break;
      }
      count++;
    }
    return count;
  }

  /**
   * Takes the first stretch of the bin that fits and is worth rewriting, and returns the rest. It
   * need not start the bin: an earlier run's output there may use up the budget by itself.
   */
  private List<Fragment> takePart(List<Fragment> bin, List<List<Fragment>> taken) {
    SourceAmount load = SourceAmount.NONE;
    int end = 0;
    for (int start = 0; start < bin.size(); start++) {
      end = Math.max(end, start);
      while (end < bin.size() && load.plus(SourceAmount.of(bin.get(end))).fits(budget)) {
        load = load.plus(SourceAmount.of(bin.get(end++)));
      }
      if (gainsSomething.test(bin.subList(start, end))) {
        taken.add(bin.subList(start, end));
        return Stream.concat(bin.subList(0, start).stream(), bin.subList(end, bin.size()).stream())
            .toList();
      }
      if (end > start) {
        load = load.minus(SourceAmount.of(bin.get(start)));
      }
    }
    return bin;
  }
}

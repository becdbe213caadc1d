package io.laketender.planner.internal;

import io.laketender.core.plan.Fragment;
import io.laketender.core.plan.Strategy;
import io.laketender.core.table.CompactionPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Builds fragments and policies for tests. A row takes ten bytes. */
final class Fragments {
  static final long NO_LIMIT = Long.MAX_VALUE;

  private Fragments() {}

  static Fragment fragment(long id, long rows) {
    return fragment(id, rows, 0, "");
  }

  static Fragment fragment(long id, long rows, long deletedRows, String group) {
    return new Fragment(id, rows, deletedRows, rows * 10, 1, group, false, Optional.empty());
  }

  static Fragment held(long id, long rows, String reason) {
    return new Fragment(id, rows, 0, rows * 10, 1, "", false, Optional.of(reason));
  }

  static Fragment forced(long id, long rows) {
    return new Fragment(id, rows, 0, rows * 10, 1, "", true, Optional.empty());
  }

  /** Fragments of these sizes, numbered from 0. */
  static List<Fragment> sized(long... rows) {
    return IntStream.range(0, rows.length).mapToObj(id -> fragment(id, rows[id])).toList();
  }

  static CompactionPolicy rowTarget(long rows) {
    return rowTarget(rows, CompactionPolicy.Budget.UNLIMITED);
  }

  static CompactionPolicy rowTarget(long rows, CompactionPolicy.Budget budget) {
    return new CompactionPolicy(new CompactionPolicy.Neighbours(rows, NO_LIMIT), 0.1, budget);
  }

  static PlannedWork plan(CompactionPolicy policy, List<Fragment> fragments) {
    return new CompactionPlanner(policy, Strategy.FULL).plan(fragments);
  }

  static List<List<Integer>> ids(PlannedWork work) {
    return work.bins().stream()
        .map(bin -> bin.stream().map(fragment -> (int) fragment.id()).toList())
        .toList();
  }

  static long liveRows(List<Fragment> fragments) {
    return fragments.stream().mapToLong(Fragment::liveRows).sum();
  }

  /** The table after a plan, as Lance leaves it: even outputs, behind the untouched fragments. */
  static List<Fragment> after(CompactionPlanner planner, PlannedWork work, List<Fragment> before) {
    Set<Fragment> sources = work.bins().stream().flatMap(List::stream).collect(Collectors.toSet());
    List<Fragment> after =
        new ArrayList<>(before.stream().filter(kept -> !sources.contains(kept)).toList());
    long nextId = before.stream().mapToLong(Fragment::id).max().orElse(0) + 1;
    for (List<Fragment> bin : work.bins()) {
      long rows = liveRows(bin);
      int outputs = planner.forecast(bin).fragmentsAdded();
      for (int index = 0; index < outputs; index++) {
        after.add(
            fragment(
                nextId++,
                rows / outputs + (index < rows % outputs ? 1 : 0),
                0,
                bin.get(0).groupKey()));
      }
    }
    return after;
  }
}

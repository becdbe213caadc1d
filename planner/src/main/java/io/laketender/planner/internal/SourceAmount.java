package io.laketender.planner.internal;

import io.laketender.core.plan.Fragment;
import io.laketender.core.table.CompactionPolicy;
import java.util.List;

/** An amount of source data, in the terms of a budget. */
record SourceAmount(long fragments, long liveRows, long bytes) {
  static final SourceAmount NONE = new SourceAmount(0, 0, 0);

  static SourceAmount of(Fragment fragment) {
    return new SourceAmount(1, fragment.liveRows(), fragment.columnBytes());
  }

  static SourceAmount of(List<Fragment> fragments) {
    return fragments.stream().map(SourceAmount::of).reduce(NONE, SourceAmount::plus);
  }

  SourceAmount plus(SourceAmount other) {
    return new SourceAmount(
        fragments + other.fragments, liveRows + other.liveRows, bytes + other.bytes);
  }

  SourceAmount minus(SourceAmount other) {
    return new SourceAmount(
        fragments - other.fragments, liveRows - other.liveRows, bytes - other.bytes);
  }

  boolean fits(CompactionPolicy.Budget budget) {
    return fragments <= budget.sourceFragments()
        && liveRows <= budget.sourceRows()
        && bytes <= budget.sourceBytes();
  }
}

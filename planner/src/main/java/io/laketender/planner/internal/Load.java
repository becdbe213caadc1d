package io.laketender.planner.internal;

import io.laketender.core.plan.Fragment;
import io.laketender.core.table.CompactionPolicy;
import java.util.List;

/** An amount of source data, in the terms of a budget. */
record Load(long fragments, long liveRows, long bytes) {
  static final Load NONE = new Load(0, 0, 0);

  static Load of(Fragment fragment) {
    return new Load(1, fragment.liveRows(), fragment.bytes());
  }

  static Load of(List<Fragment> fragments) {
    return fragments.stream().map(Load::of).reduce(NONE, Load::plus);
  }

  Load plus(Load other) {
    return new Load(fragments + other.fragments, liveRows + other.liveRows, bytes + other.bytes);
  }

  Load minus(Load other) {
    return new Load(fragments - other.fragments, liveRows - other.liveRows, bytes - other.bytes);
  }

  boolean fits(CompactionPolicy.Budget budget) {
    return fragments <= budget.sourceFragments()
        && liveRows <= budget.sourceRows()
        && bytes <= budget.sourceBytes();
  }
}

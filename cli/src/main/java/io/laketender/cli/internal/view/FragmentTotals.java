package io.laketender.cli.internal.view;

import io.laketender.core.plan.Fragment;
import java.util.List;

/** The sums over some fragments. */
record FragmentTotals(
    long fragments, long files, long bytes, long liveRows, long deletedRows, long droppedBytes) {
  static FragmentTotals of(List<Fragment> fragments) {
    return new FragmentTotals(
        fragments.size(),
        fragments.stream().mapToLong(Fragment::files).sum(),
        fragments.stream().mapToLong(Fragment::bytes).sum(),
        fragments.stream().mapToLong(Fragment::liveRows).sum(),
        fragments.stream().mapToLong(Fragment::deletedRows).sum(),
        fragments.stream().mapToLong(Fragment::droppedBytes).sum());
  }
}

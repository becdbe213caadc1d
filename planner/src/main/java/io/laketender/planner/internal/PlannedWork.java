package io.laketender.planner.internal;

import io.laketender.core.plan.Fragment;
import io.laketender.core.report.RemainingWork;
import io.laketender.core.report.Skip;
import java.util.List;

/**
 * What a compaction of one table is to do. Each fragment is in one bin or in one skip.
 *
 * @param bins the fragments of each task, in commit order
 */
public record PlannedWork(List<List<Fragment>> bins, List<Skip> skips, RemainingWork remaining) {
  public PlannedWork {
    bins = bins.stream().map(List::copyOf).toList();
    skips = List.copyOf(skips);
  }
}

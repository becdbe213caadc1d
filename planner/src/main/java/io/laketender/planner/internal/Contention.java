package io.laketender.planner.internal;

import io.laketender.core.plan.Fragment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What other writers have done to a table since a run planned it. A writer that has changed a
 * fragment is likely to change it again, and would then spoil the merge of all its neighbours.
 *
 * @param planned the fragments of that plan
 * @param reported the ids of those that a conflict has named as changed
 */
public record Contention(List<Fragment> planned, Set<Long> reported) {
  /** The fragments for the next plan, in which only those that stood still are merged. */
  public List<Fragment> avoidedIn(List<Fragment> current) {
    Map<Long, Fragment> before = new HashMap<>();
    planned.forEach(fragment -> before.put(fragment.id(), fragment));
    return current.stream().map(fragment -> judge(fragment, before.get(fragment.id()))).toList();
  }

  private Fragment judge(Fragment now, @Nullable Fragment before) {
    if (now.heldBecause().isPresent() || (before != null && stoodStill(before, now))) {
      return now;
    }
    if (now.mustRewrite()) {
      // In a task of its own it can spoil no other.
      return now.withGroupKey(now.groupKey() + "/contended/" + now.id());
    }
    return before == null
        ? now.excluded("written during this run")
        : now.withObstacle(Optional.of("another writer changed them during this run"));
  }

  private boolean stoodStill(Fragment before, Fragment now) {
    return !reported.contains(now.id())
        && before.rows() == now.rows()
        && before.deletedRows() == now.deletedRows()
        && before.bytes() == now.bytes()
        && before.files() == now.files();
  }
}

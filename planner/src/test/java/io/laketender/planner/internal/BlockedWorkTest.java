package io.laketender.planner.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.laketender.core.plan.Fragment;
import io.laketender.core.plan.Strategy;
import io.laketender.core.report.Skip;
import io.laketender.core.table.CompactionPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BlockedWorkTest {
  private final CompactionPlanner planner =
      new CompactionPlanner(
          new CompactionPolicy(
              new CompactionPolicy.Neighbours(100, Long.MAX_VALUE),
              0.5,
              CompactionPolicy.Budget.UNLIMITED),
          Strategy.FULL);

  @Test
  void anObstacleBlocksOnlyWhatWouldBeRewritten() {
    Optional<String> obstacle = Optional.of("unreadable");

    PlannedWork work =
        planner.plan(
            List.of(
                fragment(0, 10, 0),
                fragment(1, 10, 0).withObstacle(obstacle),
                fragment(2, 100, 0).withObstacle(obstacle)));

    assertThat(work.skips())
        .containsExactly(
            new Skip("unreadable", List.of(1L), true),
            new Skip("unreadable", List.of(2L), false),
            new Skip("nothing to merge with", List.of(0L), false));
  }

  @Test
  void whatTheUserLeavesOutBlocksNothing() {
    PlannedWork work =
        planner.plan(List.of(fragment(0, 10, 0), fragment(1, 10, 0).excluded("not wanted")));

    assertThat(work.skips()).hasSize(2).noneMatch(Skip::blocked);
  }

  @Test
  void aFragmentThatLostRowsSinceTheFirstPlanIsPlannedAround() {
    List<Fragment> first = IntStream.range(0, 5).mapToObj(id -> fragment(id, 10, 0)).toList();
    List<Fragment> now = new ArrayList<>(first);
    now.set(2, fragment(2, 10, 1));
    now.add(fragment(5, 1, 0));

    PlannedWork work = planner.plan(new Contention(first, Set.of()).avoidedIn(now));

    assertThat(work.bins()).containsExactly(first.subList(0, 2), first.subList(3, 5));
    assertThat(work.skips())
        .extracting(Skip::fragmentIds, Skip::blocked)
        .containsExactly(tuple(List.of(2L), true), tuple(List.of(5L), false));
  }

  @Test
  void aChangedFragmentThatMustBeRewrittenIsTriedAgainAlone() {
    Fragment hot = new Fragment(2, 10, 0, 10, 1, "", true, Optional.empty());
    List<Fragment> fragments = List.of(fragment(0, 10, 0), fragment(1, 10, 0), hot);

    PlannedWork work = planner.plan(new Contention(fragments, Set.of(2L)).avoidedIn(fragments));

    assertThat(work.bins()).extracting(List::size).containsExactly(2, 1);
  }

  private static Fragment fragment(long id, long rows, long deleted) {
    return new Fragment(id, rows, deleted, rows, 1, "", false, Optional.empty());
  }
}

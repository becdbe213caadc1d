package io.laketender.planner.internal;

import static io.laketender.planner.internal.Fragments.NO_LIMIT;
import static io.laketender.planner.internal.Fragments.forced;
import static io.laketender.planner.internal.Fragments.fragment;
import static io.laketender.planner.internal.Fragments.held;
import static io.laketender.planner.internal.Fragments.ids;
import static io.laketender.planner.internal.Fragments.plan;
import static io.laketender.planner.internal.Fragments.rowTarget;
import static io.laketender.planner.internal.Fragments.sized;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.plan.Fragment;
import io.laketender.core.plan.Strategy;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.report.RemainingWork;
import io.laketender.core.report.Skip;
import io.laketender.core.table.CompactionPolicy;
import io.laketender.core.table.CompactionPolicy.AnyFiles;
import io.laketender.core.table.CompactionPolicy.Budget;
import io.laketender.core.table.CompactionPolicy.Neighbours;
import java.util.AbstractList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class CompactionPlannerTest {
  @Test
  void leavesNoStrandedRemainder() {
    PlannedWork work =
        plan(rowTarget(500), sized(200, 200, 200, 200, 200, 200, 200, 200, 200, 200));

    assertThat(ids(work)).containsExactly(List.of(0, 1, 2), List.of(3, 4, 5), List.of(6, 7, 8, 9));
  }

  @Test
  void endsARunAtAFullOrHeldFragmentOrAnotherGroupAndSaysWhy() {
    List<Fragment> fragments =
        List.of(
            fragment(0, 10),
            fragment(1, 10),
            fragment(2, 100),
            fragment(3, 10),
            held(4, 10, "excluded"),
            fragment(5, 10),
            fragment(6, 10, 0, "indexed"),
            fragment(7, 10, 0, "indexed"));

    PlannedWork work = plan(rowTarget(100), fragments);

    assertThat(ids(work)).containsExactly(List.of(0, 1), List.of(6, 7));
    assertThat(work.skips())
        .containsExactly(
            new Skip("already full", List.of(2L)),
            new Skip("excluded", List.of(4L), true),
            new Skip("nothing to merge with", List.of(3L, 5L)));
  }

  @Test
  void rewritesALoneFragmentOnlyAboveTheDeletedFraction() {
    assertThat(ids(plan(rowTarget(100), List.of(fragment(0, 100, 10, ""))))).isEmpty();
    assertThat(ids(plan(rowTarget(100), List.of(fragment(0, 100, 11, "")))))
        .containsExactly(List.of(0));
  }

  @Test
  void takesANegativeFractionAsAnyDeletionAndOneAsNever() {
    List<Fragment> fragments =
        List.of(fragment(0, 100, 0, "a"), fragment(1, 100, 1, "b"), fragment(2, 100, 100, "c"));
    Neighbours binning = new Neighbours(100, NO_LIMIT);

    assertThat(ids(plan(new CompactionPolicy(binning, -1, Budget.UNLIMITED), fragments)))
        .containsExactly(List.of(1), List.of(2));
    assertThat(ids(plan(new CompactionPolicy(binning, 1, Budget.UNLIMITED), fragments))).isEmpty();
  }

  @Test
  void rewritesAFullFragmentThatTheAdapterInsistsOn() {
    assertThat(ids(plan(rowTarget(100), List.of(forced(0, 500))))).containsExactly(List.of(0));
  }

  @Test
  void countsAFragmentAtTheByteCapAsFull() {
    CompactionPolicy capped =
        new CompactionPolicy(new Neighbours(1000, 500), 0.1, Budget.UNLIMITED);

    assertThat(ids(plan(capped, sized(50, 50, 20)))).isEmpty();
    assertThat(
            new CompactionPlanner(capped, Strategy.FULL)
                .forecast(sized(40, 40, 40))
                .fragmentsAdded())
        .isEqualTo(3);
  }

  @Test
  void forecastsOnlyTheLiveShare() {
    CompactionPlanner planner = new CompactionPlanner(rowTarget(100), Strategy.FULL);
    List<Fragment> bin = List.of(fragment(0, 200, 50, ""), fragment(1, 99));

    assertThat(planner.forecast(bin)).isEqualTo(new CompactionReport.Rewrite(bin, 2, 2, 2490));
    assertThat(planner.forecast(List.of(fragment(0, 9, 9, ""))).fragmentsAdded()).isZero();
  }

  @Test
  void mergesAnyFilesOfAGroupUntilTheByteTargetIsReached() {
    CompactionPolicy policy =
        new CompactionPolicy(new AnyFiles(1000, 20, 900), 1, Budget.UNLIMITED);
    List<Fragment> files =
        List.of(
            fragment(0, 60, 0, "a"),
            fragment(1, 60, 0, "b"),
            fragment(2, 100, 0, "a"),
            fragment(3, 1, 0, "a"),
            fragment(4, 90, 0, "a"),
            fragment(5, 60, 0, "a"),
            fragment(6, 10, 0, "a"),
            fragment(7, 2, 0, "b"));

    PlannedWork work = plan(policy, files);

    assertThat(ids(work)).containsExactly(List.of(0, 5), List.of(1, 7));
    assertThat(work.skips())
        .containsExactly(
            new Skip("already full", List.of(2L)),
            new Skip("smaller than the minimum file size", List.of(3L)),
            new Skip("not below the maximum file size", List.of(4L)),
            new Skip("nothing to merge with", List.of(6L)));
  }

  @Test
  void keepsWholeTasksWithinABudgetAndCountsTheRest() {
    PlannedWork work =
        plan(
            rowTarget(100, new Budget(5, NO_LIMIT, NO_LIMIT, NO_LIMIT)),
            sized(50, 50, 50, 50, 50, 50, 50, 50));

    assertThat(ids(work)).containsExactly(List.of(0, 1), List.of(2, 3));
    assertThat(work.remaining()).isEqualTo(new RemainingWork(2, 4, 200, 2000));
  }

  @Test
  void trimsAFirstTaskThatExceedsTheBudget() {
    PlannedWork work =
        plan(
            rowTarget(1000, new Budget(NO_LIMIT, NO_LIMIT, 350, NO_LIMIT)),
            sized(10, 10, 10, 10, 10));

    assertThat(ids(work)).containsExactly(List.of(0, 1, 2));
    assertThat(work.remaining()).isEqualTo(new RemainingWork(1, 2, 20, 200));
  }

  @Test
  void passesOverAFragmentThatUsesUpTheBudgetAlone() {
    PlannedWork work =
        plan(
            rowTarget(1000, new Budget(NO_LIMIT, 30, NO_LIMIT, NO_LIMIT)),
            sized(90, 30, 10, 10, 20));

    assertThat(ids(work)).containsExactly(List.of(2, 3));
  }

  @Test
  void tieredStrategyLeavesALargeFragmentUntilMergingPays() {
    CompactionPlanner tiered = new CompactionPlanner(rowTarget(10_000), Strategy.TIERED);

    PlannedWork work = tiered.plan(sized(1000, 10, 10, 10, 10));

    assertThat(ids(work)).containsExactly(List.of(1, 2, 3, 4));
    assertThat(work.skips()).containsExactly(new Skip("merging it does not pay yet", List.of(0L)));
    assertThat(ids(tiered.plan(sized(9990, 10))))
        .as("fills a fragment")
        .containsExactly(List.of(0, 1));
    assertThat(ids(tiered.plan(List.of(fragment(0, 1000, 500, ""), fragment(1, 10)))))
        .as("rewritten anyway")
        .containsExactly(List.of(0, 1));
  }

  @Test
  void readsEachOfAMillionFragmentsAFixedNumberOfTimes() {
    int size = 1_000_000;
    AtomicLong reads = new AtomicLong();
    List<Fragment> fragments =
        new AbstractList<>() {
          @Override
          public Fragment get(int index) {
            reads.incrementAndGet();
            return fragment(index, 500);
          }

          @Override
          public int size() {
            return size;
          }
        };

    assertThat(plan(rowTarget(500_000), fragments).bins()).hasSize(1000);
    assertThat(reads).hasValueLessThanOrEqualTo(2L * size);
  }
}

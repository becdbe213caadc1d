package io.laketender.planner.internal;

import static io.laketender.planner.internal.Fragments.after;
import static io.laketender.planner.internal.Fragments.fragment;
import static io.laketender.planner.internal.Fragments.liveRows;
import static io.laketender.planner.internal.Fragments.rowTarget;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.plan.Fragment;
import io.laketender.core.plan.Strategy;
import io.laketender.core.table.CompactionPolicy;
import io.laketender.core.table.CompactionPolicy.AnyFiles;
import io.laketender.core.table.CompactionPolicy.Budget;
import io.laketender.core.table.CompactionPolicy.Neighbours;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.Tuple;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;

@PropertyDefaults(tries = 400, edgeCases = EdgeCasesMode.NONE)
class CompactionPropertiesTest {
  private static final String SEED = "20260101";

  @Property(seed = SEED)
  void putsEachFragmentInExactlyOneTaskOrSkip(
      @ForAll("tables") List<Fragment> table,
      @ForAll("policies") CompactionPolicy policy,
      @ForAll Strategy strategy) {
    PlannedWork work = new CompactionPlanner(policy, strategy).plan(table);

    Stream<Long> rewritten = work.bins().stream().flatMap(List::stream).map(Fragment::id);
    Stream<Long> skipped = work.skips().stream().flatMap(skip -> skip.fragmentIds().stream());
    assertThat(Stream.concat(rewritten, skipped).sorted())
        .isEqualTo(table.stream().map(Fragment::id).toList());
  }

  @Property(seed = SEED)
  void mergesOnlyFreeFragmentsOfOneGroupAndByRowsOnlyNeighbours(
      @ForAll("tables") List<Fragment> table,
      @ForAll("policies") CompactionPolicy policy,
      @ForAll Strategy strategy) {
    for (List<Fragment> bin : new CompactionPlanner(policy, strategy).plan(table).bins()) {
      assertThat(bin).extracting(Fragment::groupKey).containsOnly(bin.get(0).groupKey());
      assertThat(bin).allMatch(fragment -> fragment.heldBecause().isEmpty());
      assertThat(table).containsSubsequence(bin);
      if (policy.binning() instanceof Neighbours) {
        assertThat(table).containsSequence(bin);
      }
    }
  }

  @Property(seed = SEED)
  void isDeterministic(
      @ForAll("tables") List<Fragment> table,
      @ForAll("policies") CompactionPolicy policy,
      @ForAll Strategy strategy) {
    assertThat(new CompactionPlanner(policy, strategy).plan(table))
        .isEqualTo(new CompactionPlanner(policy, strategy).plan(new ArrayList<>(table)));
  }

  @Property(seed = SEED)
  void neverExceedsABudgetAndAccountsForTheRest(
      @ForAll("tables") List<Fragment> table,
      @ForAll("policies") CompactionPolicy policy,
      @ForAll Strategy strategy) {
    PlannedWork work = new CompactionPlanner(policy, strategy).plan(table);
    CompactionPolicy unlimited =
        new CompactionPolicy(policy.binning(), policy.deletedFraction(), Budget.UNLIMITED);
    List<Fragment> all = sources(new CompactionPlanner(unlimited, strategy).plan(table));

    List<Fragment> taken = sources(work);
    Budget budget = policy.budget();
    assertThat((long) work.bins().size()).isLessThanOrEqualTo(budget.tasks());
    assertThat((long) taken.size())
        .isLessThanOrEqualTo(budget.sourceFragments())
        .isEqualTo(all.size() - work.remaining().fragments());
    assertThat(liveRows(taken))
        .isLessThanOrEqualTo(budget.sourceRows())
        .isEqualTo(liveRows(all) - work.remaining().liveRows());
    assertThat(bytes(taken))
        .isLessThanOrEqualTo(budget.sourceBytes())
        .isEqualTo(bytes(all) - work.remaining().bytes());
  }

  @Property(seed = SEED)
  void takesEveryFreeFragmentThatMustBeRewritten(
      @ForAll("tables") List<Fragment> table, @ForAll Strategy strategy) {
    List<Fragment> taken = sources(new CompactionPlanner(rowTarget(100), strategy).plan(table));

    assertThat(taken.stream().filter(Fragment::mustRewrite))
        .isEqualTo(
            table.stream()
                .filter(fragment -> fragment.mustRewrite() && fragment.heldBecause().isEmpty())
                .toList());
  }

  @Property(seed = SEED)
  void conservesLiveRowsAndEndsInAnEmptyPlan(
      @ForAll("tables") List<Fragment> table,
      @ForAll("policies") CompactionPolicy policy,
      @ForAll Strategy strategy) {
    CompactionPlanner planner = new CompactionPlanner(policy, strategy);
    List<Fragment> current = table;
    for (int round = 0; round < 3 * table.size(); round++) {
      current = after(planner, planner.plan(current), current);
    }

    assertThat(planner.plan(current).bins()).isEmpty();
    assertThat(liveRows(current)).isEqualTo(liveRows(table));
  }

  @Property(seed = SEED)
  void finishesAnUnbrokenRunInOneRound(
      @ForAll @Size(max = 60) List<@LongRange(min = 1, max = 99) Long> rows) {
    List<Fragment> table = Fragments.sized(rows.stream().mapToLong(Long::longValue).toArray());
    CompactionPlanner planner = new CompactionPlanner(rowTarget(100), Strategy.FULL);

    assertThat(planner.plan(after(planner, planner.plan(table), table)).bins()).isEmpty();
  }

  @Property(seed = SEED, tries = 10)
  void tieredStrategyWritesLittleAndKeepsFewFragments(
      @ForAll Random random, @ForAll @LongRange(min = 0, max = 999) long spread) {
    CompactionPlanner planner = new CompactionPlanner(rowTarget(1 << 20), Strategy.TIERED);
    List<Fragment> table = new ArrayList<>();
    long written = 0;
    for (int round = 0; round < 1000; round++) {
      long nextId = table.isEmpty() ? 0 : table.get(table.size() - 1).id() + 1;
      table.add(fragment(nextId, 1000 - random.nextLong(spread + 1)));
      PlannedWork work = planner.plan(table);
      written += liveRows(sources(work));
      table = after(planner, work, table);
      assertThat(table).hasSizeLessThan(50);
    }

    assertThat(written).isLessThanOrEqualTo(6 * liveRows(table));
  }

  @Provide
  Arbitrary<List<Fragment>> tables() {
    Arbitrary<Function<Integer, Fragment>> fragments =
        Combinators.combine(
                Arbitraries.longs().between(0, 150),
                Arbitraries.of(0, 0, 0, 5, 50, 100),
                Arbitraries.frequency(Tuple.of(9, "a"), Tuple.of(1, "b")),
                Arbitraries.of(0, 1, 2, 3, 4, 5, 6, 7, 8, 9))
            .as(
                (rows, percentDeleted, group, kind) ->
                    id ->
                        new Fragment(
                            id,
                            rows,
                            rows * percentDeleted / 100,
                            rows * 10,
                            1,
                            group,
                            kind == 8,
                            kind == 9 ? Optional.of("excluded") : Optional.empty()));
    return fragments
        .list()
        .ofMaxSize(40)
        .map(
            makers ->
                IntStream.range(0, makers.size())
                    .mapToObj(id -> makers.get(id).apply(id))
                    .toList());
  }

  @Provide
  Arbitrary<CompactionPolicy> policies() {
    Arbitrary<CompactionPolicy.Binning> binnings =
        Arbitraries.oneOf(
            Arbitraries.longs().between(1, 400).map(rows -> new Neighbours(rows, Long.MAX_VALUE)),
            Combinators.combine(
                    Arbitraries.longs().between(1, 4000), Arbitraries.of(0L, 100L), limit(1500))
                .as(AnyFiles::new));
    Arbitrary<Budget> budgets =
        Combinators.combine(limit(10), limit(500), limit(5000), limit(3)).as(Budget::new);
    return Combinators.combine(binnings, Arbitraries.of(0.0, 0.1, 1.0), budgets)
        .as(CompactionPolicy::new);
  }

  private static Arbitrary<Long> limit(long atMost) {
    return Arbitraries.longs()
        .between(1, atMost)
        .optional(0.3)
        .map(limit -> limit.orElse(Long.MAX_VALUE));
  }

  private static List<Fragment> sources(PlannedWork work) {
    return work.bins().stream().flatMap(List::stream).toList();
  }

  private static long bytes(List<Fragment> fragments) {
    return fragments.stream().mapToLong(Fragment::bytes).sum();
  }
}

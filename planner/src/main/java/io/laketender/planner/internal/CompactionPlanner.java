package io.laketender.planner.internal;

import io.laketender.core.plan.Fragment;
import io.laketender.core.plan.Ordering;
import io.laketender.core.plan.Strategy;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.table.CompactionPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Chooses the fragments to rewrite together. Pure. */
public final class CompactionPlanner {
  private final CompactionPolicy policy;
  private final Strategy strategy;
  private final Packing packing;

  private final Optional<RunMerging> merging;

  /** For a table whose rows keep the order that they have. */
  public CompactionPlanner(CompactionPolicy policy, Strategy strategy) {
    this(policy, strategy, Optional.empty());
  }

  /** With an {@code ordering}, that decides what is merged, and the strategy does not. */
  public CompactionPlanner(
      CompactionPolicy policy, Strategy strategy, Optional<Ordering> ordering) {
    this.policy = policy;
    this.strategy = strategy;
    this.packing = Packing.of(policy.binning());
    this.merging = ordering.map(order -> new RunMerging(order, packing, this::needsRewriteAlone));
  }

  /** Plans for {@code fragments}, which are in the table's own order. */
  public PlannedWork plan(List<Fragment> fragments) {
    Skips skips = new Skips();
    Set<Long> due = null;
    for (Fragment fragment : fragments) {
      if (due == null && fragment.heldBecause().isPresent() && !fragment.heldByChoice()) {
        due = dueDespiteObstacles(fragments);
      }
      boolean blocked = due != null && due.contains(fragment.id());
      objection(fragment).ifPresent(reason -> skips.add(reason, fragment, blocked));
    }
    return new BudgetCut(policy.budget(), this::gainsSomething)
        .apply(bins(fragments, skips), skips);
  }

  /** The fragments that would be rewritten if no obstacle held any. */
  private Set<Long> dueDespiteObstacles(List<Fragment> fragments) {

    List<Fragment> freed =
        fragments.stream()
            .map(each -> each.heldByChoice() ? each : each.withObstacle(Optional.empty()))
            .toList();
    return bins(freed, new Skips()).stream()
        .flatMap(List::stream)
        .map(Fragment::id)
        .collect(Collectors.toSet());
  }

  private List<List<Fragment>> bins(List<Fragment> fragments, Skips skips) {
    if (merging.isPresent()) {
      return merging
          .get()
          .bins(fragments.stream().filter(each -> objection(each).isEmpty()).toList(), skips);
    }
    List<List<Fragment>> bins = new ArrayList<>();
    for (List<Fragment> run : packing.runs(fragments, fragment -> objection(fragment).isEmpty())) {
      for (List<Fragment> bin : cut(run, skips)) {
        if (gainsSomething(bin)) {
          bins.add(bin);
        } else {
          skips.addAll("nothing to merge with", bin);
        }
      }
    }
    return bins;
  }

  /** What rewriting a bin is expected to give, if its rows stay as large as they are. */
  public CompactionReport.Rewrite forecast(List<Fragment> bin) {
    long rows = bin.stream().mapToLong(Fragment::liveRows).sum();
    long bytes = bin.stream().mapToLong(CompactionPlanner::liveBytes).sum();
    int outputs =
        rows == 0
            ? 0
            : Math.toIntExact(
                merging.isPresent()
                    ? packing.orderedOutputs(rows, bytes)
                    : packing.outputs(rows, bytes));
    return new CompactionReport.Rewrite(bin, outputs, outputs, bytes);
  }

  private List<List<Fragment>> cut(List<Fragment> run, Skips skips) {
    if (strategy == Strategy.FULL || run.size() == 1) {
      return packing.cut(run);
    }
    return new Tiers(packing, this::needsRewriteAlone)
        .worthMerging(run, skips).stream().flatMap(tier -> packing.cut(tier).stream()).toList();
  }

  private Optional<String> objection(Fragment fragment) {
    if (fragment.heldBecause().isPresent()) {
      return fragment.heldBecause();
    }
    return merging.isPresent() || needsRewriteAlone(fragment)
        ? Optional.empty()
        : packing.sizeObjection(fragment);
  }

  private boolean gainsSomething(List<Fragment> bin) {
    if (merging.isPresent()) {
      return merging.get().gainsSomething(bin);
    }
    return bin.size() > 1 || (bin.size() == 1 && needsRewriteAlone(bin.get(0)));
  }

  /** Whether a bin is worth rewriting even if that leaves as many fragments as before. */
  public boolean gainsBesidesFewerFragments(List<Fragment> bin) {
    return bin.stream().anyMatch(this::needsRewriteAlone)
        || (merging.isPresent() && bin.stream().mapToDouble(packing::fullness).sum() >= 0.5);
  }

  /** Whether a fragment is worth rewriting even if there is nothing to merge it with. */
  public boolean needsRewriteAlone(Fragment fragment) {
    return fragment.mustRewrite() || fragment.deadShare() > Math.max(0, policy.deletedFraction());
  }

  private static long liveBytes(Fragment fragment) {
    return fragment.rows() == 0
        ? 0
        : Math.round((double) fragment.liveRows() / fragment.rows() * fragment.columnBytes());
  }
}

package io.laketender.executor.internal.compaction;

import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.plan.Fragment;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.plan.Strategy;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.table.CompactionPolicy;
import io.laketender.core.table.IndexedSnapshot;
import io.laketender.core.table.ManifestStore;
import io.laketender.core.table.OrderedSnapshot;
import io.laketender.core.table.Rehearsing;
import io.laketender.core.table.Snapshot;
import io.laketender.planner.internal.CompactionPlanner;
import io.laketender.planner.internal.PlannedWork;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The tasks for one table as it is now. A dry run shows this plan, and a real run executes it. */
public record TablePlan(
    Snapshot snapshot, List<RewriteTask> tasks, CompactionReport.Table forecast) {
  private static final long DEFAULT_BATCH_BYTES = 4L << 30;

  /**
   * Plans around what this run has lost to other writers, within what it has left of the budget.
   */
  static TablePlan of(
      ManifestStore history, String table, Options options, TableTally tally, long allowedBytes) {
    Snapshot snapshot = history.snapshot(table, options);
    CompactionPolicy policy = lessSpent(snapshot.policy(), tally.rewrites(), allowedBytes);
    List<Fragment> fragments = tally.toPlanOn(snapshot.fragments());
    return on(
        snapshot,
        options.isOn(CommonOptions.REWRITE_ALL) ? tally.withoutNewcomers(fragments) : fragments,
        table,
        options,
        policy);
  }

  /** Plans as if the {@code earlier} tasks of a dry run were committed. */
  static TablePlan dry(
      ManifestStore history,
      String table,
      Options options,
      List<RewriteTask> earlier,
      long allowedBytes) {
    Snapshot snapshot = history.snapshot(table, options);
    Snapshot after =
        snapshot instanceof Rehearsing rehearsing ? rehearsing.after(earlier) : snapshot;
    TablePlan plan =
        on(
            after,
            after.fragments(),
            table,
            options,
            lessSpent(after.policy(), List.of(), allowedBytes));
    return new TablePlan(snapshot, plan.tasks, plan.forecast);
  }

  private static TablePlan on(
      Snapshot snapshot,
      List<Fragment> fragments,
      String table,
      Options options,
      CompactionPolicy policy) {
    CompactionPlanner planner = plannerFor(snapshot, policy, options);
    PlannedWork work = planner.plan(fragments);
    List<RewriteTask> tasks =
        work.bins().stream()
            .map(
                bin ->
                    new RewriteTask(table, snapshot.version(), bin, snapshot.describeRewrite(bin)))
            .toList();
    List<CompactionReport.Rewrite> rewrites =
        work.bins().stream()
            .map(
                bin ->
                    options.isOn(CommonOptions.DRY_RUN) && snapshot instanceof Rehearsing rehearsing
                        ? rehearsing.forecast(bin).orElseGet(() -> planner.forecast(bin))
                        : planner.forecast(bin))
            .toList();
    return new TablePlan(
        snapshot,
        tasks,
        new CompactionReport.Table(
            table,
            snapshot.version(),
            rewrites,
            work.skips(),
            work.remaining(),
            snapshot.warnings()));
  }

  public static CompactionPlanner plannerFor(
      Snapshot snapshot, CompactionPolicy policy, Options options) {
    return new CompactionPlanner(
        policy,
        options.get(CommonOptions.STRATEGY).orElse(Strategy.FULL),
        OrderedSnapshot.orderingOf(snapshot));
  }

  boolean ordersRows() {
    return OrderedSnapshot.orderingOf(snapshot).isPresent();
  }

  /** How many tasks go into each commit. It depends on the plan alone, so it can be forecast. */
  List<Integer> batchSizes(Options options) {
    long batchBytes = options.get(CommonOptions.COMMIT_BATCH_BYTES).orElse(DEFAULT_BATCH_BYTES);
    List<Integer> sizes = new ArrayList<>();
    Map<String, Integer> lastTaskOf = new HashMap<>();
    for (int task = 0; task < tasks.size(); task++) {
      for (String shared : rewrittenOnCommit(tasks.get(task).sources())) {
        lastTaskOf.put(shared, task);
      }
    }
    long bytes = 0;
    int start = 0;
    int lastBound = 0;
    for (int end = 1; end <= tasks.size(); end++) {
      List<Fragment> sources = tasks.get(end - 1).sources();
      bytes += sources.stream().mapToLong(Fragment::bytes).sum();
      for (String shared : rewrittenOnCommit(sources)) {
        lastBound = Math.max(lastBound, lastTaskOf.getOrDefault(shared, 0));
      }
      if ((bytes >= batchBytes && end > lastBound) || end == tasks.size()) {
        sizes.add(end - start);
        start = end;
        bytes = 0;
      }
    }
    return sizes;
  }

  private Set<String> rewrittenOnCommit(List<Fragment> sources) {
    return snapshot instanceof IndexedSnapshot indexed
        ? indexed.rewrittenOnCommit(sources)
        : Set.of();
  }

  private static CompactionPolicy lessSpent(
      CompactionPolicy policy, List<CompactionReport.Rewrite> done, long allowedBytes) {
    List<Fragment> sources = done.stream().flatMap(rewrite -> rewrite.sources().stream()).toList();
    CompactionPolicy.Budget budget = policy.budget();
    return new CompactionPolicy(
        policy.binning(),
        policy.deletedFraction(),
        new CompactionPolicy.Budget(
            budget.sourceFragments() - sources.size(),
            budget.sourceRows() - sources.stream().mapToLong(Fragment::liveRows).sum(),
            Math.min(
                allowedBytes,
                budget.sourceBytes() - sources.stream().mapToLong(Fragment::columnBytes).sum()),
            allowedBytes == 0 ? 0 : budget.tasks() - done.size()));
  }
}

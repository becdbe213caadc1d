package io.laketender.executor.internal.compaction;

import io.laketender.core.Cluster;
import io.laketender.core.LaketenderException;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.plan.Fragment;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.table.CommitOutcome;
import io.laketender.core.table.KeptOpen;
import io.laketender.core.table.ManifestStore;
import io.laketender.executor.internal.runtime.Deletions;
import io.laketender.executor.internal.runtime.Failures;
import io.laketender.executor.internal.runtime.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Compacts the tables of one history: plan, rewrite, check, commit, and again after a conflict. */
public record Compactor(Resources resources, ManifestStore history, Options options) {
  private static final Logger LOG = LoggerFactory.getLogger(Compactor.class);
  private static final int PLANS = 4;

  /** A plan without its snapshot, which on a table of many files outweighs a task's buffers. */
  private record Schedule(List<RewriteTask> tasks, List<Integer> batchSizes, boolean ordersRows) {}

  /** Plans as if the {@code earlier} tasks were committed, and changes nothing. */
  public Compacted plan(String table, List<RewriteTask> earlier, Failures failures) {
    return failures
        .attempt(
            table,
            () ->
                forecast(
                    TablePlan.dry(
                        history, table, options, earlier, resources.allowance().bytesFor(table))))
        .orElse(Compacted.NOTHING);
  }

  public Compacted compact(String table, Failures failures) {
    if (options.isOn(CommonOptions.DRY_RUN)) {
      return plan(table, List.of(), failures);
    }
    TableTally tally = new TableTally(table);
    boolean finished = failures.succeeds(table, () -> compact(table, tally));
    return Compacted.of(List.of(tally), finished ? Set.of(tally) : Set.of());
  }

  /** Rewrites and checks one task, and leaves its files for a later commit. */
  public RewriteResult execute(RewriteTask task) {
    history.checkOwns(task, options);
    resources.events().sawVersion(task.readVersion());
    try (Rewrites rewrites = startHere(List.of(task))) {
      return rewrites.next(1).get(0).result();
    } catch (RuntimeException e) {
      throw Failures.explain(task.table(), e);
    }
  }

  private Compacted forecast(TablePlan plan) {
    plan.tasks().forEach(this::spend);
    return new Compacted(
        List.of(plan.forecast()),
        List.of(plan),
        plan.batchSizes(options).size(),
        plan.snapshot().version(),
        Set.of());
  }

  private void spend(RewriteTask task) {
    resources.allowance().spend(task.sources().stream().mapToLong(Fragment::columnBytes).sum());
  }

  private void compact(String table, TableTally tally) {
    boolean settling = false;
    for (int round = 1; round <= PLANS; round++) {
      Schedule schedule = schedule(table, tally, settling);
      if (schedule.tasks().isEmpty()) {
        return;
      }
      boolean ended = runsToItsEnd(schedule, tally);
      // Only the new fragments' ranges and sizes tell whether rows that were put in order are done.
      settling = ended && schedule.ordersRows() && tally.report().remaining().tasks() == 0;
      if (ended && !settling) {
        return;
      }
    }
  }

  private Schedule schedule(String table, TableTally tally, boolean settling) {
    TablePlan plan =
        TablePlan.of(history, table, options, tally, resources.allowance().bytesFor(table));
    if (!settling || !plan.tasks().isEmpty()) {
      tally.planned(plan.forecast());
    }
    resources.events().sawVersion(plan.snapshot().version());
    LOG.debug(
        "{}: planned {} tasks on version {}",
        table,
        plan.tasks().size(),
        plan.snapshot().version());
    return new Schedule(plan.tasks(), plan.batchSizes(options), plan.ordersRows());
  }

  /** If not, the next plan finds what conflicts or the end of the run's time have left. */
  private boolean runsToItsEnd(Schedule schedule, TableTally tally) {
    String table = schedule.tasks().get(0).table();
    int committed = 0;
    try (Rewrites rewrites = start(schedule.tasks())) {
      for (int size : schedule.batchSizes()) {
        committed += size - commit(rewrites.next(size), tally);
        if (resources.allowance().bytesFor(table) == 0) {
          break;
        }
      }
    }
    return committed == schedule.tasks().size();
  }

  private Rewrites start(List<RewriteTask> tasks) {
    Optional<Cluster> cluster = resources.settings().cluster();
    if (cluster.isEmpty() || tasks.stream().anyMatch(history.fileFormat()::needsOpenTable)) {
      return startHere(tasks);
    }
    KeptOpen.tell(history, false);
    return new ClusterRewrites(cluster.get(), resources, history, tasks, options);
  }

  private Rewrites startHere(List<RewriteTask> tasks) {
    KeptOpen.tell(history, false);
    OutputCheck check =
        new OutputCheck(history.fileFormat(), options.isOn(CommonOptions.CHECK_ROWS));
    return new LocalRewrites(resources, check, tasks, options);
  }

  /** Commits one batch, removes the output that lost a conflict, and counts those conflicts. */
  private int commit(List<Rewrites.Output> batch, TableTally tally) {
    List<CommitOutcome> outcomes = commitOrDiscard(batch);
    List<Rewrites.Output> lost = new ArrayList<>();
    for (int index = 0; index < batch.size(); index++) {
      tally.record(batch.get(index).result(), outcomes.get(index));
      if (outcomes.get(index) instanceof CommitOutcome.Conflicted) {
        lost.add(batch.get(index));
      } else {
        spend(batch.get(index).result().task());
      }
    }
    discard(lost);
    tally.throwIfUnsettled();
    return lost.size();
  }

  private List<CommitOutcome> commitOrDiscard(List<Rewrites.Output> batch) {
    try {
      return new Committer(resources, history, options)
          .commit(batch.stream().map(Rewrites.Output::result).toList());
    } catch (LaketenderException | Committer.Abandoned refusal) {
      try {
        discard(batch);
      } catch (LaketenderException e) {
        refusal.addSuppressed(e);
      }
      throw refusal;
    }
  }

  private void discard(List<Rewrites.Output> outputs) {
    Deletions.discard(
        resources.store(), outputs.stream().flatMap(output -> output.files().stream()).toList());
  }
}

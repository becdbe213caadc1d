package io.laketender.executor.internal.run;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.LaketenderException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.event.RunEvent;
import io.laketender.core.format.RewriteContext;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Option;
import io.laketender.core.option.Options;
import io.laketender.core.report.HistoryReport;
import io.laketender.core.report.RestoreReport;
import io.laketender.core.table.CommitOutcome;
import io.laketender.core.table.ManifestStore;
import io.laketender.core.table.Restorable;
import io.laketender.executor.internal.compaction.Compacted;
import io.laketender.executor.internal.concurrent.Interrupts;
import io.laketender.executor.internal.concurrent.Shield;
import io.laketender.executor.internal.runtime.Deletions;
import io.laketender.executor.internal.runtime.Failures;
import io.laketender.executor.internal.runtime.Resources;
import io.laketender.executor.internal.runtime.TaskPool;
import io.laketender.executor.internal.storage.TaskStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** Lists versions, and restores one. */
final class RestoreRun {
  private static final int PLANS = 5;
  private static final Duration GRACE = Duration.ofSeconds(10);

  private final Target target;
  private final Resources resources;
  private final Options options;
  private final Failures failures;

  RestoreRun(Target target, Options options) {
    this.target = target;
    this.resources = target.resources();
    this.options = options;
    this.failures = resources.newFailures();
  }

  HistoryReport history() {
    List<HistoryReport.Log> logs = new ArrayList<>();
    try (TaskPool pool = new TaskPool(resources, options, 1)) {
      RewriteContext context = pool.context(resources.store(), rows -> {});
      target.forEach(
          target.select(options, failures, Option.Step.VERIFY),
          each -> {
            String name = each.history().name();
            failures
                .attempt(
                    name,
                    () ->
                        new HistoryReport.Log(
                            name, restorable(each.history()).log(options, context)))
                .ifPresent(logs::add);
          });
    }
    return new HistoryReport(logs, failures.toList());
  }

  RestoreReport restore(long version) {
    List<Target.Selection> selected = target.select(options, failures, Option.Step.REPAIR);
    requireNone(failures);
    if (selected.size() != 1 || selected.get(0).tables().size() != 1) {
      throw new InvalidOptionException("a restore concerns one table; name it with --table");
    }
    Target.Selection one = selected.get(0);
    try (TaskPool pool = new TaskPool(resources, options, 1)) {
      return resources.events().at(one.history().name(), () -> restore(one, version, pool));
    }
  }

  private RestoreReport restore(Target.Selection selection, long version, TaskPool pool) {
    String table = selection.tables().keySet().iterator().next();
    boolean dryRun = options.isOn(CommonOptions.DRY_RUN);
    Supplier<Restorable.Restore> planning =
        () -> {
          Restorable.Restore plan =
              restorable(selection.history())
                  .planRestore(
                      table, version, options, pool.context(resources.store(), rows -> {}));
          requireFiles(plan, version);
          return plan;
        };
    Restorable.Restore plan = planning.get();
    for (int round = 1; !dryRun && !plan.changesNothing(); round++) {
      if (flushed(selection)) {
        plan = planning.get();
      }
      CommitOutcome outcome = commit(plan, pool);
      if (outcome instanceof CommitOutcome.Committed committed) {
        OptionalLong made = OptionalLong.of(committed.version());
        resources
            .events()
            .committed(
                made,
                origin ->
                    new RunEvent.Committed(
                        origin, table, RunEvent.Committed.Reason.RESTORE, 0, 0, 0));
        return new RestoreReport(false, table, version, plan.rowsBefore(), plan.rowsAfter(), made);
      }
      if (outcome instanceof CommitOutcome.Unknown unknown) {
        throw new LaketenderException(
            "%s may or may not have been restored (%s); see its history"
                .formatted(table, unknown.cause().getMessage()),
            unknown.cause());
      }
      if (round == PLANS) {
        throw new LaketenderException(
            "%s was not restored: %s; stop its writers, and try again"
                .formatted(table, ((CommitOutcome.Conflicted) outcome).reason()));
      }
      plan = planning.get();
    }
    return new RestoreReport(
        dryRun, table, version, plan.rowsBefore(), plan.rowsAfter(), OptionalLong.empty());
  }

  /** Inlined rows go to files first, with their history, so that a restore deals in files alone. */
  private boolean flushed(Target.Selection selection) {
    CompactionRun run = new CompactionRun(resources, options);
    Compacted flushed = run.flush(selection, Options.none());
    requireNone(run.failures());
    return !flushed.committedVersions().isEmpty();
  }

  /** An interrupt stops the writing of files, but gives a commit that is under way time to end. */
  private CommitOutcome commit(Restorable.Restore plan, TaskPool pool) {
    TaskStore store = pool.newStore();
    AtomicBoolean interrupted = new AtomicBoolean();
    RewriteContext context =
        pool.context(
            store,
            rows -> {
              if (interrupted.get()) {
                throw Interrupts.cancellation();
              }
            });
    return Shield.run(
        "laketender-restore",
        GRACE,
        interrupted,
        resources
            .events()
            .carry(
                () -> {
                  try {
                    CommitOutcome outcome = plan.commit(context);
                    if (outcome instanceof CommitOutcome.Conflicted) {
                      Deletions.discard(resources.store(), store.handOver());
                    }
                    return outcome;
                  } catch (LaketenderException | CancellationException e) {
                    Deletions.discard(resources.store(), store.handOver());
                    throw e;
                  }
                }));
  }

  private void requireFiles(Restorable.Restore plan, long version) {
    List<Runnable> looks =
        plan.files().stream()
            .<Runnable>map(
                file ->
                    () -> {
                      if (resources.store().stat(file).isEmpty()) {
                        throw new LaketenderException(
                            "version %d cannot be restored, since %s is missing; run repair --from BACKUP first"
                                .formatted(version, file));
                      }
                    })
            .toList();
    resources.io().run(looks, resources.store().parallelism());
  }

  private static void requireNone(Failures failures) {
    if (!failures.isEmpty()) {
      throw failures.toList().get(0).cause();
    }
  }

  private static Restorable restorable(ManifestStore history) {
    if (history instanceof Restorable restorable) {
      return restorable;
    }
    throw new UnsupportedTableException(
        history.name() + ": its format cannot list or restore versions");
  }
}

package io.laketender.executor.internal.run;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.Maintenance;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Option;
import io.laketender.core.option.Options;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.report.BackupReport;
import io.laketender.core.report.CleanupReport;
import io.laketender.core.report.CompactionPlan;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.report.ConfigReport;
import io.laketender.core.report.HistoryReport;
import io.laketender.core.report.IndexReport;
import io.laketender.core.report.InspectionReport;
import io.laketender.core.report.OptimizationReport;
import io.laketender.core.report.PurgeReport;
import io.laketender.core.report.RepairReport;
import io.laketender.core.report.RestoreReport;
import io.laketender.core.report.VerificationReport;
import io.laketender.core.storage.Location;
import io.laketender.core.table.FormatCalls;
import io.laketender.core.table.ManifestStore;
import io.laketender.executor.internal.compaction.Compacted;
import io.laketender.executor.internal.compaction.Compactor;
import io.laketender.executor.internal.runtime.Failures;
import io.laketender.executor.internal.runtime.Resources;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The calls on one opened target. */
final class TargetMaintenance implements Maintenance {
  private final Target target;
  private final Resources resources;
  private final CallGate engine;
  private final CallGate gate;

  TargetMaintenance(Target target, CallGate engine, Consumer<Maintenance> onClose) {
    this.target = target;
    this.resources = target.resources();
    this.engine = engine;
    this.gate =
        new CallGate(
            "this target",
            () -> {
              try (target) {
                onClose.accept(this);
              }
            });
  }

  @Override
  public InspectionReport inspect(Options options) {
    return call(() -> new InspectionRun(target, options).report());
  }

  @Override
  public CompactionReport compact(Options options) {
    return call(
        () -> {
          CompactionRun run = new CompactionRun(resources, options);
          target.plan(() -> forEach(options, run.failures(), Option.Step.COMPACT, run::compact));
          return run.report();
        });
  }

  @Override
  public IndexReport index(Options options) {
    return call(
        () -> {
          IndexRun run = new IndexRun(resources, options, resources.newFailures());
          forEach(options, run.failures(), Option.Step.INDEX, each -> run.update(each.history()));
          return run.report();
        });
  }

  @Override
  public CleanupReport cleanup(Options options) {
    return call(
        () -> {
          Failures failures = resources.newFailures();
          CleanupRun run = new CleanupRun(resources, options, failures);
          forEach(options, failures, Option.Step.CLEANUP, each -> run.clean(each.history()));
          return run.report();
        });
  }

  @Override
  public OptimizationReport optimize(Options options) {
    return call(
        () -> {
          OptimizationRun run = new OptimizationRun(resources, options);
          target.forEach(run.select(target), run::optimize);
          return run.report();
        });
  }

  @Override
  public PurgeReport purge(Options options) {
    return call(() -> new PurgeRun(target, options).report());
  }

  @Override
  public VerificationReport verify(Options options) {
    return call(
        () -> {
          Failures failures = resources.newFailures();
          VerificationRun run = new VerificationRun(resources, options);
          List<VerificationReport.Checked> checked = new ArrayList<>();
          forEach(
              options,
              failures,
              Option.Step.VERIFY,
              each ->
                  failures
                      .attempt(each.history().name(), () -> run.verify(each.history(), failures))
                      .ifPresent(checked::add));
          return new VerificationReport(checked, failures.toList());
        });
  }

  @Override
  public BackupReport backup(Location destination, Options options) {
    return call(() -> new RecoveryRun(target, options).backup(destination));
  }

  @Override
  public RepairReport repair(Location backup, Options options) {
    return call(() -> new RecoveryRun(target, options).repair(backup));
  }

  @Override
  public RepairReport dropDamaged(Options options) {
    return call(() -> new RecoveryRun(target, options).dropDamaged());
  }

  @Override
  public HistoryReport history(Options options) {
    return call(() -> new RestoreRun(target, options).history());
  }

  @Override
  public RestoreReport restore(long version, Options options) {
    return call(() -> new RestoreRun(target, options).restore(version));
  }

  @Override
  public ConfigReport config(Options options) {
    return call(() -> new ConfigRun(target, resources, options).read());
  }

  @Override
  public ConfigReport updateConfig(Map<String, String> set, Set<String> unset, Options options) {
    return call(() -> new ConfigRun(target, resources, options).update(set, unset));
  }

  @Override
  public CompactionPlan plan(Options options) {
    return call(
        () -> {
          Options dry = options.with(CommonOptions.DRY_RUN, true);
          CompactionRun run = new CompactionRun(resources, dry);
          List<RewriteTask> tasks = new ArrayList<>();
          Consumer<Target.Selection> planning =
              each -> tasks.addAll(run.plan(each, Compacted.NOTHING).plannedTasks());
          target.plan(() -> forEach(dry, run.failures(), Option.Step.COMPACT, planning));
          return new CompactionPlan(tasks, run.report());
        });
  }

  @Override
  public RewriteResult execute(RewriteTask task, Options options) {
    return call(
        () -> {
          requireRealRun(options);
          ManifestStore history = target.historyOf(task.table());
          return resources
              .events()
              .at(history.name(), () -> new Compactor(resources, history, options).execute(task));
        });
  }

  @Override
  public CompactionReport commit(List<RewriteResult> results, Options options) {
    return call(
        () -> {
          requireRealRun(options);
          CompactionRun run = new CompactionRun(resources, options);
          byHistory(results)
              .forEach(
                  (history, own) ->
                      resources.events().runAt(history.name(), () -> run.commit(history, own)));
          return run.report();
        });
  }

  @Override
  public <T> T as(Class<T> formatCalls) {
    gate.requireOpen();
    if (target.histories().size() != 1) {
      throw new InvalidOptionException(
          "the target holds %d datasets, but this call takes one; open that one alone"
              .formatted(target.histories().size()));
    }
    ManifestStore history = target.histories().get(0);
    return Optional.of(history)
        .filter(FormatCalls.class::isInstance)
        .flatMap(own -> ((FormatCalls) own).formatCalls(formatCalls, this))
        .orElseThrow(
            () ->
                new InvalidOptionException(
                    "%s is a %s target, which has no %s calls"
                        .formatted(
                            history.name(), target.format().name(), formatCalls.getSimpleName())));
  }

  @Override
  public void close() {
    gate.close();
  }

  /** One run, which closing this target or its engine cancels. */
  private <T> T call(Supplier<T> work) {
    gate.requireOpen();
    return engine.pass(() -> gate.pass(() -> resources.events().run(work)));
  }

  private void forEach(
      Options options, Failures failures, Option.Step step, Consumer<Target.Selection> work) {
    target.forEach(target.select(options, failures, step), work);
  }

  private Map<ManifestStore, List<RewriteResult>> byHistory(List<RewriteResult> results) {
    Map<String, ManifestStore> historyByTable = new HashMap<>();
    Map<ManifestStore, List<RewriteResult>> grouped = new LinkedHashMap<>();
    for (RewriteResult result : results) {
      ManifestStore history =
          historyByTable.computeIfAbsent(result.task().table(), target::historyOf);
      grouped.computeIfAbsent(history, unused -> new ArrayList<>()).add(result);
    }
    return grouped;
  }

  private void requireRealRun(Options options) {
    Target.requireApplicable(target.format(), options, Option.Step.COMPACT);
    if (options.isOn(CommonOptions.DRY_RUN)) {
      throw new InvalidOptionException(
          "dry_run does not apply to execute or commit; the plan shows what they will do");
    }
  }
}

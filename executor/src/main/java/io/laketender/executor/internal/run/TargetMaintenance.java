package io.laketender.executor.internal.run;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.Maintenance;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Option;
import io.laketender.core.option.Options;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.report.CleanupReport;
import io.laketender.core.report.CompactionPlan;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.report.ConfigReport;
import io.laketender.core.report.IndexReport;
import io.laketender.core.report.InspectionReport;
import io.laketender.core.report.OptimizationReport;
import io.laketender.core.report.VerificationReport;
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
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** The calls on one opened target. */
final class TargetMaintenance implements Maintenance {
  private final Target target;
  private final Resources resources;
  private final Consumer<Maintenance> onClose;
  private final AtomicBoolean closed = new AtomicBoolean();

  TargetMaintenance(Target target, Resources resources, Consumer<Maintenance> onClose) {
    this.target = target;
    this.resources = resources;
    this.onClose = onClose;
  }

  @Override
  public InspectionReport inspect(Options options) {
    return new InspectionRun(target(), resources, options).report();
  }

  @Override
  public CompactionReport compact(Options options) {
    CompactionRun run = new CompactionRun(resources, options);
    target()
        .plan(
            () ->
                target.select(options, run.failures(), Option.Step.COMPACT).forEach(run::compact));
    return run.report();
  }

  @Override
  public IndexReport index(Options options) {
    IndexRun run = new IndexRun(resources, options, new Failures());
    target()
        .select(options, run.failures(), Option.Step.INDEX)
        .forEach(selection -> run.update(selection.history()));
    return run.report();
  }

  @Override
  public CleanupReport cleanup(Options options) {
    Failures failures = new Failures();
    CleanupRun run = new CleanupRun(resources, options, failures);
    target()
        .select(options, failures, Option.Step.CLEANUP)
        .forEach(selection -> run.clean(selection.history()));
    return run.report();
  }

  @Override
  public OptimizationReport optimize(Options options) {
    OptimizationRun run = new OptimizationRun(resources, options);
    run.select(target()).forEach(run::optimize);
    return run.report();
  }

  @Override
  public VerificationReport verify(Options options) {
    Failures failures = new Failures();
    VerificationRun verifier = new VerificationRun(resources, options);
    List<VerificationReport.Checked> checked = new ArrayList<>();
    for (Target.Selection selection : target().select(options, failures, Option.Step.VERIFY)) {
      ManifestStore history = selection.history();
      failures
          .attempt(history.name(), () -> verifier.verify(history, failures))
          .ifPresent(checked::add);
    }
    return new VerificationReport(checked, failures.toList());
  }

  @Override
  public ConfigReport config(Options options) {
    return new ConfigRun(target(), resources, options).read();
  }

  @Override
  public ConfigReport updateConfig(Map<String, String> set, Set<String> unset, Options options) {
    return new ConfigRun(target(), resources, options).update(set, unset);
  }

  @Override
  public CompactionPlan plan(Options options) {
    CompactionRun run = new CompactionRun(resources, options.with(CommonOptions.DRY_RUN, true));
    List<RewriteTask> tasks = new ArrayList<>();
    target()
        .plan(
            () ->
                target
                    .select(options, run.failures(), Option.Step.COMPACT)
                    .forEach(
                        selection ->
                            tasks.addAll(run.plan(selection, Compacted.NOTHING).plannedTasks())));
    return new CompactionPlan(tasks, run.report());
  }

  @Override
  public RewriteResult execute(RewriteTask task, Options options) {
    requireRealRun(options);
    return new Compactor(resources, target().historyOf(task.table()), options).execute(task);
  }

  @Override
  public CompactionReport commit(List<RewriteResult> results, Options options) {
    requireRealRun(options);
    Map<String, ManifestStore> historyByTable = new HashMap<>();
    Map<ManifestStore, List<RewriteResult>> resultsByHistory = new LinkedHashMap<>();
    for (RewriteResult result : results) {
      ManifestStore history =
          historyByTable.computeIfAbsent(result.task().table(), target()::historyOf);
      resultsByHistory.computeIfAbsent(history, unused -> new ArrayList<>()).add(result);
    }
    CompactionRun run = new CompactionRun(resources, options);
    resultsByHistory.forEach(run::commit);
    return run.report();
  }

  @Override
  public <T> T as(Class<T> formatCalls) {
    if (target().histories().size() != 1) {
      throw new InvalidOptionException(
          "the target holds %d datasets, but this call takes one; open that one alone"
              .formatted(target.histories().size()));
    }
    ManifestStore history = target.histories().get(0);
    return history
        .formatCalls(formatCalls, this)
        .orElseThrow(
            () ->
                new InvalidOptionException(
                    "%s is a %s target, which has no %s calls"
                        .formatted(
                            history.name(), target.format().name(), formatCalls.getSimpleName())));
  }

  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      onClose.accept(this);
      target.close();
    }
  }

  private Target target() {
    if (closed.get()) {
      throw new IllegalStateException("this target is closed");
    }
    return target;
  }

  private void requireRealRun(Options options) {
    target().requireApplicable(options, Option.Step.COMPACT);
    if (options.isOn(CommonOptions.DRY_RUN)) {
      throw new InvalidOptionException(
          "dry_run does not apply to execute or commit; the plan shows what they will do");
    }
  }
}

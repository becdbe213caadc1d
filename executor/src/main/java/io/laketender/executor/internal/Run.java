package io.laketender.executor.internal;

import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.report.CleanupReport;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.table.History;
import io.laketender.core.table.ManifestStore;
import io.laketender.executor.internal.cleanup.Cleanup;
import io.laketender.executor.internal.cleanup.CleanupPlan;
import io.laketender.executor.internal.compaction.Compacted;
import io.laketender.executor.internal.compaction.Compactor;
import io.laketender.executor.internal.compaction.ResultCommit;
import io.laketender.planner.RetentionPlanner;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** One call on a target, which works through its histories and gathers the reports. */
final class Run {
  private final Resources resources;
  private final Options options;
  private final Instant began;
  private final Failures compactionFailures = new Failures();
  private final Failures cleanupFailures = new Failures();
  private final List<CompactionReport.Table> tables = new ArrayList<>();
  private final List<CleanupReport.Pruned> autoCleanups = new ArrayList<>();
  private final List<CleanupReport.Pruned> cleanups = new ArrayList<>();

  Run(Resources resources, Options options) {
    this.resources = resources;
    this.options = options;
    this.began = resources.now();
  }

  Failures compactionFailures() {
    return compactionFailures;
  }

  Failures cleanupFailures() {
    return cleanupFailures;
  }

  Compacted plan(Target.Selection selection) {
    return noted(
        new Compactor(resources, selection.history(), options)
            .plan(selection.tables(), compactionFailures));
  }

  void compact(Target.Selection selection) {
    ManifestStore history = selection.history();
    if (compactionFailures.succeeds(history.name(), () -> history.checkCompactable(options))) {
      autoCleanup(history, compact(selection, options));
    }
  }

  void commit(ManifestStore history, List<RewriteResult> results) {
    autoCleanup(
        history,
        noted(new ResultCommit(resources, history, options).commit(results, compactionFailures)));
  }

  void cleanup(ManifestStore history) {
    clean(history, options, CleanupPlan.Scope.at(began), cleanupFailures, cleanups);
  }

  void optimize(Target.Selection selection) {
    ManifestStore history = selection.history();
    compactionFailures
        .attempt(
            history.name(),
            () -> {
              history.checkCompactable(options);
              Options checked = checkingRowsIfInputsGo(history);
              return prepare(history, checked).then(compact(selection, checked));
            })
        .ifPresent(compacted -> cleanupAfter(history, compacted));
  }

  /** Runs the format's own first passes of {@code optimize}, and reports those that found work. */
  Compacted prepare(ManifestStore history, Options of) {
    Compacted prepared = Compacted.NOTHING;
    for (Options preparation : history.preparations(of)) {
      Options pass = preparation.over(of);
      Compacted compacted =
          new Compactor(resources, history, pass).compact(history.tables(pass), compactionFailures);
      compacted.tables().stream()
          .filter(table -> !table.rewrites().isEmpty() || !table.skips().isEmpty())
          .forEach(tables::add);
      prepared = prepared.then(compacted);
    }
    return prepared;
  }

  /** Cleans up unless the compaction forbids it, and returns the versions that it loaded. */
  Optional<History> cleanupAfter(ManifestStore history, Compacted compacted) {
    if (!compacted.allowsCleanup()) {
      return Optional.empty();
    }
    long keepFrom = expiresEveryPastVersion() ? Long.MAX_VALUE : compacted.firstVersion();
    CleanupPlan.Scope scope =
        new CleanupPlan.Scope(
            began, keepFrom, compacted.plannedTasks(), compacted.plannedVersions());
    return clean(history, options, scope, cleanupFailures, cleanups);
  }

  CompactionReport compactionReport() {
    return new CompactionReport(
        options.isOn(CommonOptions.DRY_RUN), tables, autoCleanups, compactionFailures.toList());
  }

  CleanupReport cleanupReport() {
    return new CleanupReport(
        options.isOn(CommonOptions.DRY_RUN), cleanups, cleanupFailures.toList());
  }

  private Compacted compact(Target.Selection selection, Options with) {
    return noted(
        new Compactor(resources, selection.history(), with)
            .compact(selection.tables(), compactionFailures));
  }

  private Compacted noted(Compacted compacted) {
    tables.addAll(compacted.tables());
    return compacted;
  }

  private void autoCleanup(ManifestStore history, Compacted compacted) {
    if (compacted.committedVersions().isEmpty() || !compacted.allowsCleanup()) {
      return;
    }
    CleanupPlan.Scope scope = new CleanupPlan.Scope(began, compacted.firstVersion(), List.of(), 0);
    compactionFailures
        .attempt(history.name(), () -> history.autoCleanup(compacted.committedVersions(), options))
        .flatMap(Function.identity())
        .ifPresent(stored -> clean(history, stored, scope, compactionFailures, autoCleanups));
  }

  /** Cleans the history's dependent branches and then the history, whose versions it returns. */
  private Optional<History> clean(
      ManifestStore history,
      Options retention,
      CleanupPlan.Scope scope,
      Failures failures,
      List<CleanupReport.Pruned> reports) {
    Optional<Map<String, Options>> dependents =
        failures.attempt(history.name(), () -> history.cleanupsBefore(retention));
    if (dependents.isEmpty()) {
      return Optional.empty();
    }
    dependents
        .get()
        .forEach(
            (name, own) ->
                failures
                    .attempt(
                        name, () -> planCleanup(name, history, own, CleanupPlan.Scope.at(began)))
                    .ifPresent(plan -> reports.add(execute(plan, failures))));
    Optional<CleanupPlan> plan =
        failures.attempt(
            history.name(), () -> planCleanup(history.name(), history, retention, scope));
    plan.ifPresent(planned -> reports.add(execute(planned, failures)));
    return plan.map(CleanupPlan::history);
  }

  // Once the inputs are gone, nothing could mend a faulty rewrite.
  private Options checkingRowsIfInputsGo(ManifestStore history) {
    return expiresEveryPastVersion() || history.deletesReplacedFilesAtOnce(options)
        ? options.with(CommonOptions.CHECK_ROWS, true)
        : options;
  }

  private boolean expiresEveryPastVersion() {
    return options
        .get(CommonOptions.OLDER_THAN)
        .filter(RetentionPlanner::sparesNothing)
        .isPresent();
  }

  private static CleanupPlan planCleanup(
      String name, ManifestStore history, Options retention, CleanupPlan.Scope scope) {
    return CleanupPlan.of(name, history.history(retention), scope);
  }

  private CleanupReport.Pruned execute(CleanupPlan plan, Failures failures) {
    return options.isOn(CommonOptions.DRY_RUN)
        ? plan.forecast()
        : new Cleanup(resources, plan).run(failures);
  }
}

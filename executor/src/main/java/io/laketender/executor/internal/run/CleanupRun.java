package io.laketender.executor.internal.run;

import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.report.CleanupReport;
import io.laketender.core.table.History;
import io.laketender.core.table.ManifestStore;
import io.laketender.executor.internal.cleanup.Cleanup;
import io.laketender.executor.internal.cleanup.CleanupPlan;
import io.laketender.executor.internal.compaction.Compacted;
import io.laketender.executor.internal.runtime.Failures;
import io.laketender.executor.internal.runtime.Resources;
import io.laketender.planner.internal.RetentionPlanner;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The cleanups of one call, and their report. Ages are measured from when the call began. */
final class CleanupRun {
  private final Resources resources;
  private final Options options;
  private final Failures failures;
  private final Instant began;
  private final List<CleanupReport.Pruned> reports = new ArrayList<>();

  CleanupRun(Resources resources, Options options, Failures failures) {
    this.resources = resources;
    this.options = options;
    this.failures = failures;
    this.began = resources.now();
  }

  /** Whether the call gives the age 0, the only way to lose the version that a run began on. */
  static boolean expiresEveryPastVersion(Options call) {
    return call.get(CommonOptions.OLDER_THAN).filter(RetentionPlanner::sparesNothing).isPresent();
  }

  void clean(ManifestStore history) {
    cleanWithDependents(history, options, CleanupPlan.Scope.at(began));
  }

  /** Cleans up unless the compaction forbids it, and returns the versions that it loaded. */
  Optional<History> cleanAfter(ManifestStore history, Compacted compacted, Options retention) {
    if (!compacted.allowsCleanup()) {
      return Optional.empty();
    }
    long keepFrom = expiresEveryPastVersion(options) ? Long.MAX_VALUE : compacted.firstVersion();
    return cleanWithDependents(
        history,
        retention,
        new CleanupPlan.Scope(
            began, keepFrom, compacted.plannedTasks(), compacted.plannedVersions()));
  }

  /** Cleans up if the stored config asks for that after these commits. */
  void autoClean(ManifestStore history, Compacted compacted) {
    if (!compacted.committedVersions().isEmpty()) {
      failures
          .attempt(
              history.name(), () -> history.autoCleanup(compacted.committedVersions(), options))
          .flatMap(Function.identity())
          .ifPresent(stored -> cleanAfter(history, compacted, stored));
    }
  }

  CleanupReport report() {
    return new CleanupReport(options.isOn(CommonOptions.DRY_RUN), reports, failures.toList());
  }

  private Optional<History> cleanWithDependents(
      ManifestStore history, Options retention, CleanupPlan.Scope scope) {
    Optional<Map<String, Options>> dependents =
        failures.attempt(history.name(), () -> history.cleanupsBefore(retention));
    if (dependents.isEmpty()) {
      return Optional.empty();
    }
    dependents
        .get()
        .forEach((name, own) -> cleanOne(name, history, own, CleanupPlan.Scope.at(began)));
    return cleanOne(history.name(), history, retention, scope);
  }

  private Optional<History> cleanOne(
      String name, ManifestStore history, Options retention, CleanupPlan.Scope scope) {
    Optional<CleanupPlan> plan =
        failures.attempt(name, () -> CleanupPlan.of(name, history.history(retention), scope));
    plan.map(this::execute).ifPresent(reports::add);
    return plan.map(CleanupPlan::history);
  }

  private CleanupReport.Pruned execute(CleanupPlan plan) {
    return options.isOn(CommonOptions.DRY_RUN)
        ? plan.forecast()
        : new Cleanup(resources, plan).run(failures);
  }
}

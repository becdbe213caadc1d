package io.laketender.executor.internal.run;

import io.laketender.core.DamagedFileException;
import io.laketender.core.UnsettledCommitException;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Cutoff;
import io.laketender.core.option.Option;
import io.laketender.core.option.Options;
import io.laketender.core.report.CleanupReport;
import io.laketender.core.report.Failure;
import io.laketender.core.storage.StorageException;
import io.laketender.core.table.AutoCleaning;
import io.laketender.core.table.History;
import io.laketender.core.table.ManifestStore;
import io.laketender.executor.internal.cleanup.Cleanup;
import io.laketender.executor.internal.cleanup.CleanupPlan;
import io.laketender.executor.internal.cleanup.StoreClock;
import io.laketender.executor.internal.compaction.Compacted;
import io.laketender.executor.internal.runtime.Failures;
import io.laketender.executor.internal.runtime.Resources;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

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
    for (Option<?> option : options.keys()) {
      if (option.steps().contains(Option.Step.CLEANUP)
          && options.get(option).orElseThrow() instanceof Cutoff cutoff) {
        cutoff.requirePlausible(option, began);
      }
    }
  }

  /** Whether the call gives the age 0, the only way to lose the version that a run began on. */
  static boolean expiresEveryPastVersion(Options call) {
    return call.get(CommonOptions.OLDER_THAN).filter(Cutoff::sparesNothing).isPresent();
  }

  void clean(ManifestStore history) {
    cleanWithDependents(history, options, CleanupPlan.Scope.at(began));
  }

  /** Cleans up after a compaction, and returns the versions that it loaded. */
  Optional<History> cleanAfter(ManifestStore history, Compacted compacted, Options retention) {

    return cleanWithDependents(
        history,
        retention,
        new CleanupPlan.Scope(
            began,
            compacted.firstVersion(),
            !expiresEveryPastVersion(options),
            compacted.plannedTasks(),
            compacted.plannedVersions()));
  }

  /** Cleans up with another retention than the call's, and keeps this version and all after it. */
  void cleanBefore(ManifestStore history, long version, Options retention) {
    cleanOne(
        history.name(),
        history,
        retention,
        new CleanupPlan.Scope(began, version, true, List.of(), 0));
  }

  /**
   * Whether these failures of the steps before it rule a cleanup out. Any other leaves the table as
   * sound as it was, and a merge that never succeeds must not keep versions from expiring.
   */
  static boolean isRuledOutBy(List<Failure> earlier) {
    // The versions that would expire may hold the only good copy of a damaged or missing file's
    // rows.
    return earlier.stream()
        .map(Failure::cause)
        .anyMatch(
            cause ->
                cause instanceof UnsettledCommitException
                    || cause instanceof DamagedFileException
                    || (cause instanceof StorageException storage
                        && storage.kind() == StorageException.Kind.NOT_FOUND));
  }

  /** Runs a step, and then cleans up if the stored config asks for that after its commits. */
  void autoCleanAfter(ManifestStore history, Supplier<Compacted> step) {
    int before = failures.toList().size();
    Compacted compacted = step.get();
    if (history instanceof AutoCleaning cleaning
        && !compacted.committedVersions().isEmpty()
        && !isRuledOutBy(failures.after(before))) {
      failures
          .attempt(
              history.name(), () -> cleaning.autoCleanup(compacted.committedVersions(), options))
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
        failures.attempt(
            history.name(),
            () ->
                history instanceof AutoCleaning cleaning
                    ? cleaning.cleanupsBefore(retention)
                    : Map.of());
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
    return resources.events().at(name, () -> planAndExecute(name, history, retention, scope));
  }

  private Optional<History> planAndExecute(
      String name, ManifestStore history, Options retention, CleanupPlan.Scope scope) {
    // A stored auto-cleanup brings options of its own, but the call's minimum holds for it too.
    Options floored =
        options
            .get(CommonOptions.MIN_RETENTION)
            .map(minimum -> retention.with(CommonOptions.MIN_RETENTION, minimum))
            .orElse(retention);
    Function<CleanupPlan.Scope, CleanupPlan> planning =
        limits -> {
          History loaded = history.history(floored, limits.began());
          loaded.versions().forEach(version -> resources.events().sawVersion(version.number()));
          return CleanupPlan.of(name, loaded, limits);
        };
    Optional<CleanupPlan> plan =
        failures.attempt(
            name,
            () ->
                options.isOn(CommonOptions.DRY_RUN)
                    ? planning.apply(scope)
                    : new StoreClock(resources.store()).plan(scope, planning));
    plan.map(this::execute).ifPresent(reports::add);
    return plan.map(CleanupPlan::history);
  }

  private CleanupReport.Pruned execute(CleanupPlan plan) {
    return options.isOn(CommonOptions.DRY_RUN)
        ? plan.forecast()
        : new Cleanup(resources, plan).run(failures);
  }
}

package io.laketender.executor.internal.run;

import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.table.CompactionPolicy;
import io.laketender.core.table.Inlining;
import io.laketender.core.table.ManifestStore;
import io.laketender.core.table.Preconditions;
import io.laketender.executor.internal.compaction.Compacted;
import io.laketender.executor.internal.compaction.Compactor;
import io.laketender.executor.internal.compaction.ResultCommit;
import io.laketender.executor.internal.runtime.Failures;
import io.laketender.executor.internal.runtime.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The compactions of one call, and their report. */
final class CompactionRun {
  private final Resources resources;
  private final Options options;
  private final Failures failures;
  private final List<CompactionReport.Table> tables = new ArrayList<>();
  private final CleanupRun autoCleanups;

  CompactionRun(Resources resources, Options options) {
    this.resources = resources;
    this.failures = resources.newFailures();
    this.options = options;
    this.autoCleanups = new CleanupRun(resources, options, failures);
  }

  Failures failures() {
    return failures;
  }

  /** Plans on the tables as a dry run of {@link #flush} would have left them. */
  Compacted plan(Target.Selection selection, Compacted prepared) {
    return noted(
        new Compactor(resources, selection.history(), options)
            .plan(selection.tables(), prepared.plannedTasks(), failures));
  }

  /** Compacts, and then cleans up if the stored config asks for that. */
  void compact(Target.Selection selection) {
    ManifestStore history = selection.history();
    if (failures.succeeds(history.name(), () -> checkCompactable(history))) {
      autoCleanups.autoCleanAfter(history, () -> compact(selection, options));
    }
  }

  /** Compacts for {@code optimize}, whose own cleanup follows. */
  Compacted compactBeforeCleanup(Target.Selection selection) {
    ManifestStore history = selection.history();
    return failures
        .attempt(
            history.name(),
            () -> {
              checkCompactable(history);
              Options checked = beforeCleanup(history);
              Compacted prepared = flush(history, checked);
              return prepared.then(
                  options.isOn(CommonOptions.DRY_RUN)
                      ? plan(selection, prepared)
                      : compact(selection, checked));
            })
        .orElse(Compacted.NOTHING);
  }

  /**
   * Compacts once more for {@code optimize}, unless a budget limits the run as a whole. Only a pass
   * that rewrites anything is reported, and it knows better than the last why fragments are left.
   */
  Compacted compactAgain(Target.Selection selection) {
    ManifestStore history = selection.history();
    Compacted again =
        failures
            .attempt(
                history.name(),
                () ->
                    new Compactor(resources, history, beforeCleanup(history))
                        .compact(withoutBudget(selection), failures))
            .orElse(Compacted.NOTHING);
    for (CompactionReport.Table table : again.tables()) {
      if (!table.rewrites().isEmpty()) {
        dropSkipsOfLast(table.name());
        tables.add(table);
      }
    }
    return again;
  }

  /** Runs the flush that begins an {@code optimize}, and reports the tables where it found work. */
  Compacted flush(ManifestStore history, Options call) {
    Optional<Options> own =
        history instanceof Inlining inlining ? inlining.flushOptions(call) : Optional.empty();
    if (own.isEmpty()) {
      return Compacted.NOTHING;
    }
    Options pass = own.get().over(call);
    Compacted flushed =
        new Compactor(resources, history, pass).compact(history.tables(pass), failures);
    flushed.tables().stream()
        .filter(table -> !table.rewrites().isEmpty() || !table.skips().isEmpty())
        .forEach(tables::add);
    return flushed;
  }

  void commit(ManifestStore history, List<RewriteResult> results) {
    autoCleanups.autoCleanAfter(
        history,
        () -> noted(new ResultCommit(resources, history, options).commit(results, failures)));
  }

  CompactionReport report() {
    return new CompactionReport(
        options.isOn(CommonOptions.DRY_RUN),
        tables,
        autoCleanups.report().histories(),
        failures.toList());
  }

  private Compacted compact(Target.Selection selection, Options call) {
    return noted(
        new Compactor(resources, selection.history(), call).compact(selection.tables(), failures));
  }

  private void checkCompactable(ManifestStore history) {
    if (history instanceof Preconditions preconditions) {
      preconditions.checkCompactable(options);
    }
  }

  /** Once the inputs are gone, nothing could mend a faulty rewrite. */
  private Options beforeCleanup(ManifestStore history) {
    boolean losesInputs =
        CleanupRun.expiresEveryPastVersion(options) || history.deletesReplacedFilesAtOnce(options);
    return losesInputs ? options.with(CommonOptions.CHECK_ROWS, true) : options;
  }

  private List<String> withoutBudget(Target.Selection selection) {
    return selection.tables().stream()
        .filter(
            table ->
                selection
                    .history()
                    .snapshot(table, options)
                    .policy()
                    .budget()
                    .equals(CompactionPolicy.Budget.UNLIMITED))
        .toList();
  }

  private void dropSkipsOfLast(String name) {
    int last = tables.size() - 1;
    if (last >= 0 && tables.get(last).name().equals(name)) {
      CompactionReport.Table earlier = tables.remove(last);
      if (!earlier.rewrites().isEmpty()) {
        tables.add(
            new CompactionReport.Table(
                name,
                earlier.version(),
                earlier.rewrites(),
                List.of(),
                earlier.remaining(),
                earlier.warnings()));
      }
    }
  }

  private Compacted noted(Compacted compacted) {
    tables.addAll(compacted.tables());
    return compacted;
  }
}

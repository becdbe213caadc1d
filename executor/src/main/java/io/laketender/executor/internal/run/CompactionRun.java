package io.laketender.executor.internal.run;

import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.table.ManifestStore;
import io.laketender.executor.internal.compaction.Compacted;
import io.laketender.executor.internal.compaction.Compactor;
import io.laketender.executor.internal.compaction.ResultCommit;
import io.laketender.executor.internal.runtime.Failures;
import io.laketender.executor.internal.runtime.Resources;
import java.util.ArrayList;
import java.util.List;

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

  /** Plans on the tables as a dry run of {@link #prepare} would have left them. */
  Compacted plan(Target.Selection selection, Compacted prepared) {
    return noted(
        new Compactor(resources, selection.history(), options)
            .plan(selection.tables(), prepared.plannedTasks(), failures));
  }

  /** Compacts, and then cleans up if the stored config asks for that. */
  void compact(Target.Selection selection) {
    ManifestStore history = selection.history();
    if (failures.succeeds(history.name(), () -> history.checkCompactable(options))) {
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
              history.checkCompactable(options);
              // Once the inputs are gone, nothing could mend a faulty rewrite.
              boolean losesInputs =
                  CleanupRun.expiresEveryPastVersion(options)
                      || history.deletesReplacedFilesAtOnce(options);
              Options checked =
                  losesInputs ? options.with(CommonOptions.CHECK_ROWS, true) : options;
              Compacted prepared = prepare(history, checked);
              return prepared.then(
                  options.isOn(CommonOptions.DRY_RUN)
                      ? plan(selection, prepared)
                      : compact(selection, checked));
            })
        .orElse(Compacted.NOTHING);
  }

  /** Runs the format's own first passes of {@code optimize}, and reports those that found work. */
  Compacted prepare(ManifestStore history, Options call) {
    Compacted prepared = Compacted.NOTHING;
    for (Options preparation : history.preparations(call)) {
      Options pass = preparation.over(call);
      Compacted compacted =
          new Compactor(resources, history, pass).compact(history.tables(pass), failures);
      compacted.tables().stream()
          .filter(table -> !table.rewrites().isEmpty() || !table.skips().isEmpty())
          .forEach(tables::add);
      prepared = prepared.then(compacted);
    }
    return prepared;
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

  private Compacted noted(Compacted compacted) {
    tables.addAll(compacted.tables());
    return compacted;
  }
}

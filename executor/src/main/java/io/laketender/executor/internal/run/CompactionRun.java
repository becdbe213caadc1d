package io.laketender.executor.internal.run;

import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.table.CompactionPolicy;
import io.laketender.core.table.Inlining;
import io.laketender.core.table.KeptOpen;
import io.laketender.core.table.ManifestStore;
import io.laketender.core.table.Preconditions;
import io.laketender.executor.internal.compaction.Compacted;
import io.laketender.executor.internal.compaction.Compactor;
import io.laketender.executor.internal.compaction.ResultCommit;
import io.laketender.executor.internal.runtime.Failures;
import io.laketender.executor.internal.runtime.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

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
    List<RewriteTask> earlier = prepared.plannedTasks();
    return noted(
        each(
            selection,
            (table, own) ->
                new Compactor(resources, selection.history(), own).plan(table, earlier, failures)));
  }

  /** Compacts, and then cleans up if the stored config asks for that. */
  void compact(Target.Selection selection) {
    ManifestStore history = selection.history();
    if (failures.succeeds(history.name(), () -> checkCompactable(history))) {
      autoCleanups.autoCleanAfter(history, () -> noted(compact(selection, Options.none())));
    }
  }

  /** Flushes and compacts for {@code optimize}, whose own cleanup follows. */
  Compacted compactBeforeCleanup(Target.Selection toFlush, Target.Selection toCompact) {
    ManifestStore history = toFlush.history();
    return failures
        .attempt(
            history.name(),
            () -> KeptOpen.during(history, () -> flushAndCompact(toFlush, toCompact)))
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
                    compact(
                        withoutBudget(selection),
                        beforeCleanup(history).with(CommonOptions.REWRITE_ALL, false)))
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
  Compacted flush(Target.Selection selection, Options checks) {
    if (!(selection.history() instanceof Inlining inlining)) {
      return Compacted.NOTHING;
    }
    Compacted flushed =
        each(
            selection,
            (table, own) ->
                inlining
                    .flushOptions(own)
                    .map(
                        pass ->
                            new Compactor(
                                    resources,
                                    selection.history(),
                                    pass.over(checks).over(own).without(CommonOptions.REWRITE_ALL))
                                .compact(table, failures))
                    .orElse(Compacted.NOTHING));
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

  private Compacted flushAndCompact(Target.Selection toFlush, Target.Selection toCompact) {
    checkCompactable(toFlush.history());
    Options checks = beforeCleanup(toFlush.history());
    Compacted prepared = flush(toFlush, checks);
    return prepared.then(
        options.isOn(CommonOptions.DRY_RUN)
            ? plan(toCompact, prepared)
            : noted(compact(toCompact, checks)));
  }

  private Compacted compact(Target.Selection selection, Options checks) {
    return each(
        selection,
        (table, own) ->
            new Compactor(resources, selection.history(), checks.over(own))
                .compact(table, failures));
  }

  private static Compacted each(
      Target.Selection selection, BiFunction<String, Options, Compacted> step) {
    return Compacted.all(
        selection.tables().entrySet().stream()
            .map(table -> step.apply(table.getKey(), table.getValue()))
            .toList());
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
    return losesInputs ? Options.none().with(CommonOptions.CHECK_ROWS, true) : Options.none();
  }

  private Target.Selection withoutBudget(Target.Selection selection) {
    return selection.only(
        selection.tables().keySet().stream()
            .filter(
                table ->
                    selection
                        .history()
                        .snapshot(table, selection.optionsOf(table))
                        .policy()
                        .budget()
                        .equals(CompactionPolicy.Budget.UNLIMITED))
            .toList());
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

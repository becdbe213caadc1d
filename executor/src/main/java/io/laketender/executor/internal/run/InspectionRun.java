package io.laketender.executor.internal.run;

import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.plan.Fragment;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.report.Failure;
import io.laketender.core.report.InspectionReport;
import io.laketender.core.report.KeySpread;
import io.laketender.core.table.History;
import io.laketender.core.table.IndexedSnapshot;
import io.laketender.core.table.KeptOpen;
import io.laketender.core.table.ManifestStore;
import io.laketender.core.table.OrderedSnapshot;
import io.laketender.core.table.Snapshot;
import io.laketender.executor.internal.cleanup.CleanupPlan;
import io.laketender.executor.internal.cleanup.StorageSurvey;
import io.laketender.executor.internal.compaction.Compacted;
import io.laketender.executor.internal.compaction.TablePlan;
import io.laketender.executor.internal.runtime.Failures;
import io.laketender.executor.internal.runtime.Resources;
import io.laketender.planner.internal.KeySpreads;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Describes a target from a dry run of {@code optimize}, and from what holds its space. */
public final class InspectionRun {
  private final Target target;
  private final Resources resources;
  private final Options options;
  private final OptimizationRun run;
  private final Failures failures;
  private final List<InspectionReport.Table> tables = new ArrayList<>();
  private final List<InspectionReport.Storage> histories = new ArrayList<>();

  public InspectionRun(Target target, Options options) {
    this.target = target;
    this.resources = target.resources();
    this.failures = resources.newFailures();
    this.options = options.with(CommonOptions.DRY_RUN, true);
    this.run = new OptimizationRun(resources, this.options);
  }

  InspectionReport report() {
    return report(run.select(target));
  }

  /** The options of the selections must ask for a dry run. */
  public InspectionReport report(List<Target.Selection> selections) {
    target.forEach(selections, this::inspect);
    List<Failure> all = Stream.concat(run.failures().stream(), failures.toList().stream()).toList();
    return new InspectionReport(tables, histories, run.report(), all);
  }

  private void inspect(Target.Selection selection) {
    ManifestStore store = selection.history();
    Planned planned = KeptOpen.during(store, () -> plan(selection));
    Compacted prepared = planned.flushes();
    Compacted compacted = planned.compactions();
    run.index().updateIfIndexable(store);
    Optional<History> history = run.cleanup().cleanAfter(store, prepared.then(compacted), options);
    int versions = history.map(loaded -> loaded.versions().size()).orElse(0);

    for (TablePlan plan : compacted.plans()) {
      Snapshot snapshot = plan.snapshot();
      tables.add(
          new InspectionReport.Table(
              plan.forecast().name(),
              target.format().name(),
              snapshot.version(),
              versions,
              snapshot.fragments(),
              inlinedRows(prepared, plan.forecast().name()),
              IndexedSnapshot.indexesOf(snapshot),
              failures
                  .attempt(plan.forecast().name(), () -> keySpreads(snapshot))
                  .orElse(List.of()),
              snapshot.details()));
    }
    if (history.isPresent()) {
      survey(store.name(), history.get(), compacted.plannedTasks());
    }
  }

  private record Planned(Compacted flushes, Compacted compactions) {}

  private Planned plan(Target.Selection selection) {
    Options dryRun = Options.none().with(CommonOptions.DRY_RUN, true);
    Compacted flushes =
        failures
            .attempt(selection.history().name(), () -> run.compaction().flush(selection, dryRun))
            .orElse(Compacted.NOTHING);
    return new Planned(flushes, run.compaction().plan(selection, flushes));
  }

  private static List<KeySpread> keySpreads(Snapshot snapshot) {
    if (!(snapshot instanceof OrderedSnapshot ordered)) {
      return List.of();
    }
    List<Fragment> fragments = snapshot.fragments();
    return ordered.keyRanges().entrySet().stream()
        .map(key -> KeySpreads.of(key.getKey(), fragments, key.getValue()))
        .toList();
  }

  private static long inlinedRows(Compacted flushes, String table) {
    return flushes.plans().stream()
        .filter(plan -> plan.forecast().name().equals(table))
        .flatMap(plan -> plan.snapshot().fragments().stream())
        .filter(fragment -> fragment.kind() == Fragment.Kind.INLINED_ROWS)
        .mapToLong(Fragment::liveRows)
        .sum();
  }

  private void survey(String name, History history, List<RewriteTask> planned) {
    Instant now = resources.now();
    failures
        .attempt(
            name,
            () ->
                new StorageSurvey(CleanupPlan.of(name, history, CleanupPlan.Scope.at(now)))
                    .describe(planned, now))
        .ifPresent(histories::add);
  }
}

package io.laketender.executor.internal.compaction;

import io.laketender.core.plan.RewriteTask;
import io.laketender.core.report.CompactionReport;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a compaction did to one history or, in a dry run, would do.
 *
 * @param plans the plans of a dry run
 * @param plannedVersions how many versions those plans would add
 * @param firstVersion the version that was latest when the run began
 */
public record Compacted(
    List<CompactionReport.Table> tables,
    List<TablePlan> plans,
    int plannedVersions,
    long firstVersion,
    Set<Long> committedVersions) {
  public static final Compacted NOTHING = of(List.of(), Set.of());

  /** A run that rewrote nothing, but committed these versions. */
  public static Compacted by(Set<Long> versions) {
    return versions.isEmpty()
        ? NOTHING
        : new Compacted(List.of(), List.of(), 0, Collections.min(versions) - 1, versions);
  }

  public List<RewriteTask> plannedTasks() {
    return plans.stream().flatMap(plan -> plan.tasks().stream()).toList();
  }

  /** This compaction and then another of the same history. */
  public Compacted then(Compacted next) {
    return all(List.of(this, next));
  }

  /** Compactions of one history, in turn. */
  public static Compacted all(List<Compacted> parts) {
    return new Compacted(
        parts.stream().flatMap(part -> part.tables.stream()).toList(),
        parts.stream().flatMap(part -> part.plans.stream()).toList(),
        parts.stream().mapToInt(Compacted::plannedVersions).sum(),
        parts.stream().mapToLong(Compacted::firstVersion).min().orElse(Long.MAX_VALUE),
        parts.stream()
            .flatMap(part -> part.committedVersions.stream())
            .collect(Collectors.toSet()));
  }

  /** Sums up a real run, in which the {@code finished} tables met no failure. */
  static Compacted of(List<TableTally> tallies, Set<TableTally> finished) {
    return new Compacted(
        tallies.stream()
            .filter(tally -> finished.contains(tally) || !tally.rewrites().isEmpty())
            .map(TableTally::report)
            .toList(),
        List.of(),
        0,
        tallies.stream().mapToLong(TableTally::firstVersion).min().orElse(Long.MAX_VALUE),
        tallies.stream()
            .flatMap(tally -> tally.committedVersions().stream())
            .collect(Collectors.toSet()));
  }
}

package io.laketender.core.report;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** The outcome of a compaction, and of the index update and the cleanup after it. */
public record OptimizationReport(
    CompactionReport compaction, IndexReport index, CleanupReport cleanup) implements Report {
  /** Those of all three steps. One damaged table may fail each of them. */
  /** The reports of several histories as one. */
  public static OptimizationReport of(boolean dryRun, List<OptimizationReport> parts) {
    return new OptimizationReport(
        new CompactionReport(
            dryRun,
            all(parts, each -> each.compaction.tables()),
            all(parts, each -> each.compaction.autoCleanups()),
            all(parts, each -> each.compaction.failures())),
        new IndexReport(
            dryRun,
            all(parts, each -> each.index.tables()),
            all(parts, each -> each.index.autoCleanups()),
            all(parts, each -> each.index.failures())),
        new CleanupReport(
            dryRun,
            all(parts, each -> each.cleanup.histories()),
            all(parts, each -> each.cleanup.failures())));
  }

  /** A report of nothing but these tables and failures. */
  public static OptimizationReport of(
      boolean dryRun, List<CompactionReport.Table> tables, List<Failure> failures) {
    return new OptimizationReport(
        new CompactionReport(dryRun, tables, List.of(), failures),
        new IndexReport(dryRun, List.of(), List.of(), List.of()),
        new CleanupReport(dryRun, List.of(), List.of()));
  }

  private static <T> List<T> all(
      List<OptimizationReport> parts, Function<OptimizationReport, List<T>> items) {
    return parts.stream().flatMap(part -> items.apply(part).stream()).toList();
  }

  @Override
  public List<Failure> failures() {
    return Stream.of(compaction, index, cleanup).flatMap(step -> step.failures().stream()).toList();
  }

  @Override
  public List<BlockedWork> blocked() {
    return Stream.of(compaction, index, cleanup).flatMap(step -> step.blocked().stream()).toList();
  }
}

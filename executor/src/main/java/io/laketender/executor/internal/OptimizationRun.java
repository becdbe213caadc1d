package io.laketender.executor.internal;

import io.laketender.core.option.Option;
import io.laketender.core.option.Options;
import io.laketender.core.report.Failure;
import io.laketender.core.report.OptimizationReport;
import java.util.List;
import java.util.stream.Stream;

/** One call of {@code optimize}, which compacts, indexes and cleans up each history in turn. */
record OptimizationRun(
    CompactionRun compaction, IndexRun index, CleanupRun cleanup, Options options) {
  OptimizationRun(Resources resources, Options options) {
    this(
        new CompactionRun(resources, options),
        new IndexRun(resources, options),
        new CleanupRun(resources, options, new Failures()),
        options);
  }

  static Option.Step[] steps() {
    return new Option.Step[] {Option.Step.COMPACT, Option.Step.INDEX, Option.Step.CLEANUP};
  }

  List<Target.Selection> select(Target target) {
    return target.select(options, compaction.failures(), steps());
  }

  void optimize(Target.Selection selection) {
    compaction
        .compactBeforeCleanup(selection)
        .filter(compacted -> index.updateAfter(selection.history(), compacted))
        .ifPresent(compacted -> cleanup.cleanAfter(selection.history(), compacted, options));
  }

  OptimizationReport report() {
    return new OptimizationReport(compaction.report(), index.report(), cleanup.report());
  }

  List<Failure> failures() {
    return Stream.of(
            compaction.failures().toList(), index.failures().toList(), cleanup.report().failures())
        .flatMap(List::stream)
        .toList();
  }
}

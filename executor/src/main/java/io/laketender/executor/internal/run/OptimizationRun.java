package io.laketender.executor.internal.run;

import io.laketender.core.option.Option;
import io.laketender.core.option.Options;
import io.laketender.core.report.Failure;
import io.laketender.core.report.OptimizationReport;
import io.laketender.executor.internal.runtime.Failures;
import io.laketender.executor.internal.runtime.Resources;
import java.util.List;
import java.util.stream.Stream;

/** One call of {@code optimize}, which compacts, indexes and cleans up each history in turn. */
public record OptimizationRun(
    CompactionRun compaction, IndexRun index, CleanupRun cleanup, Options options) {
  public OptimizationRun(Resources resources, Options options) {
    this(
        new CompactionRun(resources, options),
        new IndexRun(resources, options),
        new CleanupRun(resources, options, new Failures()),
        options);
  }

  public static Option.Step[] steps() {
    return new Option.Step[] {Option.Step.COMPACT, Option.Step.INDEX, Option.Step.CLEANUP};
  }

  List<Target.Selection> select(Target target) {
    return target.select(options, compaction.failures(), steps());
  }

  public void optimize(Target.Selection selection) {
    compaction
        .compactBeforeCleanup(selection)
        .filter(compacted -> index.updateAfter(selection.history(), compacted))
        .ifPresent(compacted -> cleanup.cleanAfter(selection.history(), compacted, options));
  }

  public OptimizationReport report() {
    return new OptimizationReport(compaction.report(), index.report(), cleanup.report());
  }

  public List<Failure> failures() {
    return Stream.of(
            compaction.failures().toList(), index.failures().toList(), cleanup.report().failures())
        .flatMap(List::stream)
        .toList();
  }
}

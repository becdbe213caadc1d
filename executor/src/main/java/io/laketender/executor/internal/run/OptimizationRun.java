package io.laketender.executor.internal.run;

import io.laketender.core.option.Option;
import io.laketender.core.option.Options;
import io.laketender.core.report.Failure;
import io.laketender.core.report.OptimizationReport;
import io.laketender.executor.internal.compaction.Compacted;
import io.laketender.executor.internal.runtime.Resources;
import java.util.List;
import java.util.stream.Stream;

/** One call of {@code optimize}, which compacts, indexes and cleans up each history in turn. */
public record OptimizationRun(
    CompactionRun compaction, IndexRun index, CleanupRun cleanup, Options options) {
  public OptimizationRun(Resources resources, Options options) {
    this(resources, options, new CompactionRun(resources, options));
  }

  private OptimizationRun(Resources resources, Options options, CompactionRun compaction) {
    this(
        compaction,
        new IndexRun(resources, options, compaction.failures().ofLaterStep()),
        new CleanupRun(resources, options, compaction.failures().ofLaterStep()),
        options);
  }

  public static Option.Step[] steps() {
    return new Option.Step[] {Option.Step.COMPACT, Option.Step.INDEX, Option.Step.CLEANUP};
  }

  List<Target.Selection> select(Target target) {
    return target.select(options, compaction.failures(), steps());
  }

  public void optimize(Target.Selection selection) {
    int compactionFailures = compaction.failures().toList().size();
    Compacted compacted = compaction.compactBeforeCleanup(selection);
    if (CleanupRun.isRuledOutBy(compaction.failures().after(compactionFailures))) {
      return;
    }
    int indexFailures = index.failures().toList().size();
    index.updateIfIndexable(selection.history());
    if (!CleanupRun.isRuledOutBy(index.failures().after(indexFailures))) {
      cleanup.cleanAfter(selection.history(), compacted, options);
    }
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

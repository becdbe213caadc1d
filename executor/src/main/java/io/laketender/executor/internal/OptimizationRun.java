package io.laketender.executor.internal;

import io.laketender.core.option.Option;
import io.laketender.core.option.Options;
import io.laketender.core.report.Failure;
import io.laketender.core.report.OptimizationReport;
import java.util.List;
import java.util.stream.Stream;

/** One call of {@code optimize}, which compacts and then cleans up each history in turn. */
record OptimizationRun(CompactionRun compaction, CleanupRun cleanup, Options options) {
  OptimizationRun(Resources resources, Options options) {
    this(
        new CompactionRun(resources, options),
        new CleanupRun(resources, options, new Failures()),
        options);
  }

  List<Target.Selection> select(Target target) {
    return target.select(options, compaction.failures(), Option.Step.COMPACT, Option.Step.CLEANUP);
  }

  void optimize(Target.Selection selection) {
    compaction
        .compactBeforeCleanup(selection)
        .ifPresent(compacted -> cleanup.cleanAfter(selection.history(), compacted, options));
  }

  OptimizationReport report() {
    return new OptimizationReport(compaction.report(), cleanup.report());
  }

  List<Failure> failures() {
    return Stream.concat(
            compaction.failures().toList().stream(), cleanup.report().failures().stream())
        .toList();
  }
}

package io.laketender.executor.internal.run;

import io.laketender.core.option.Option;
import io.laketender.core.option.Options;
import io.laketender.core.report.Failure;
import io.laketender.core.report.OptimizationReport;
import io.laketender.core.table.ManifestStore;
import io.laketender.executor.internal.compaction.Compacted;
import io.laketender.executor.internal.runtime.Resources;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One call of {@code optimize}, which compacts, indexes and cleans up each history in turn. */
public record OptimizationRun(
    CompactionRun compaction, IndexRun index, CleanupRun cleanup, Options options) {
  /** Beside a steady writer there is always more to do. */
  private static final int FURTHER_ROUNDS = 2;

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
    rewrite(selection, selection)
        .ifPresent(compacted -> cleanAfter(selection.history(), compacted));
  }

  public void cleanAfter(ManifestStore history, Compacted compacted) {
    cleanup.cleanAfter(history, compacted, options);
  }

  /**
   * Flushes, compacts and indexes. Fragments under different index segments are never merged, so a
   * compaction may have more to do once those segments are one. It may in turn take rows out of an
   * index that cannot follow them.
   *
   * @return empty if a failure rules the cleanup out
   */
  public Optional<Compacted> rewrite(Target.Selection toFlush, Target.Selection selection) {
    ManifestStore history = selection.history();
    int compactionFailures = compaction.failures().toList().size();
    int indexFailures = index.failures().toList().size();
    Supplier<List<Failure>> failed =
        () ->
            Stream.concat(
                    compaction.failures().after(compactionFailures).stream(),
                    index.failures().after(indexFailures).stream())
                .toList();
    Compacted compacted = compaction.compactBeforeCleanup(toFlush, selection);
    boolean reindexed = !CleanupRun.isRuledOutBy(failed.get()) && index.updateIfIndexable(history);
    for (int round = 0; round < FURTHER_ROUNDS && reindexed && failed.get().isEmpty(); round++) {
      Compacted again = compaction.compactAgain(selection);
      compacted = compacted.then(again);
      reindexed =
          !again.committedVersions().isEmpty()
              && !CleanupRun.isRuledOutBy(failed.get())
              && index.updateAgain(history);
    }
    return CleanupRun.isRuledOutBy(failed.get()) ? Optional.empty() : Optional.of(compacted);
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

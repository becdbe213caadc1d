package io.laketender.executor.internal.watch;

import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.report.BlockedWork;
import io.laketender.core.report.IndexReport;
import io.laketender.core.report.WatchReport;
import io.laketender.core.table.Indexable;
import io.laketender.core.table.IndexedSnapshot;
import io.laketender.core.table.ManifestStore;
import io.laketender.core.table.Snapshot;
import io.laketender.planner.internal.CompactionPlanner;
import io.laketender.planner.internal.PlannedWork;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What a poll finds to do on one table.
 *
 * @param compaction whether a compaction would gain enough
 * @param indexing whether an index lags behind, and can be brought up to date
 */
record DueWork(boolean compaction, boolean indexing, List<BlockedWork> blocked) {
  static DueWork of(
      ManifestStore history,
      String table,
      Snapshot snapshot,
      Options options,
      long minFragmentsSaved) {
    CompactionPlanner planner =
        new CompactionPlanner(snapshot.policy(), options.get(CommonOptions.STRATEGY).orElseThrow());
    PlannedWork work = planner.plan(snapshot.fragments());
    List<BlockedWork> blocked = new ArrayList<>(BlockedWork.among(table, work.skips()));
    Optional<IndexReport.Table> indexes = forecastIndexing(history, snapshot, options);
    indexes.ifPresent(forecast -> blocked.addAll(forecast.blocked()));
    return new DueWork(
        gainsEnough(planner, work, minFragmentsSaved),
        indexes.filter(IndexReport.Table::hasChanges).isPresent(),
        blocked);
  }

  WatchReport.State state() {
    return compaction || indexing ? WatchReport.State.DUE : WatchReport.State.HEALTHY;
  }

  private static boolean gainsEnough(
      CompactionPlanner planner, PlannedWork work, long minFragmentsSaved) {
    long saved =
        work.bins().stream()
            .mapToLong(bin -> (long) bin.size() - planner.forecast(bin).fragmentsAdded())
            .sum();
    long savedLater = work.remaining().fragments() - work.remaining().tasks();
    return !work.bins().isEmpty()
        && (saved + savedLater >= minFragmentsSaved
            || work.bins().stream().flatMap(List::stream).anyMatch(planner::needsRewriteAlone));
  }

  private static Optional<IndexReport.Table> forecastIndexing(
      ManifestStore history, Snapshot snapshot, Options options) {
    boolean lagging =
        IndexedSnapshot.indexesOf(snapshot).stream()
            .anyMatch(index -> index.unindexedRows() > 0 || index.pendingRemap());
    return lagging && history instanceof Indexable indexable
        ? Optional.of(indexable.updateIndexes(options.with(CommonOptions.DRY_RUN, true)).table())
        : Optional.empty();
  }
}

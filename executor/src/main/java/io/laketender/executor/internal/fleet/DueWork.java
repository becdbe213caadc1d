package io.laketender.executor.internal.fleet;

import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.plan.Fragment;
import io.laketender.core.policy.ScheduleOptions;
import io.laketender.core.report.BlockedWork;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.report.IndexReport;
import io.laketender.core.report.RemainingWork;
import io.laketender.core.report.WatchReport;
import io.laketender.core.table.Indexable;
import io.laketender.core.table.IndexedSnapshot;
import io.laketender.core.table.ManifestStore;
import io.laketender.core.table.Snapshot;
import io.laketender.executor.internal.compaction.TablePlan;
import io.laketender.planner.internal.CompactionPlanner;
import io.laketender.planner.internal.PlannedWork;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What there is to do on one table.
 *
 * @param compaction whether a compaction would gain enough for a watcher
 * @param indexing whether an index lags behind, and can be brought up to date
 * @param gain the bytes that queries would be spared
 */
record DueWork(
    long version,
    RemainingWork rewrites,
    boolean compaction,
    boolean indexing,
    long gain,
    List<BlockedWork> blocked) {
  /** What opening a file costs a query, as the bytes that it could have read in that time. */
  private static final long BYTES_A_FILE = 1 << 20;

  private static final long MIN_FRAGMENTS_SAVED = 8;

  /** Of a table that could not be read. Its turn will say why. */
  static final DueWork UNKNOWN = new DueWork(0, RemainingWork.NONE, false, false, 0, List.of());

  static DueWork of(ManifestStore history, String table, Snapshot snapshot, Options options) {
    CompactionPlanner planner = TablePlan.plannerFor(snapshot, snapshot.policy(), options);
    PlannedWork work = planner.plan(snapshot.fragments());
    List<BlockedWork> blocked = new ArrayList<>(BlockedWork.among(table, work.skips()));
    Optional<IndexReport.Table> indexes = forecastIndexing(history, snapshot, options);
    indexes.ifPresent(forecast -> blocked.addAll(forecast.blocked()));
    boolean indexing = indexes.filter(IndexReport.Table::hasChanges).isPresent();

    List<Fragment> sources = work.bins().stream().flatMap(List::stream).toList();
    List<CompactionReport.Rewrite> rewrites = work.bins().stream().map(planner::forecast).toList();
    RemainingWork now =
        new RemainingWork(
            rewrites.size(),
            sources.size(),
            sources.stream().mapToLong(Fragment::liveRows).sum(),
            sources.stream().mapToLong(Fragment::bytes).sum());
    long filesSaved =
        sources.size()
            - rewrites.stream().mapToLong(CompactionReport.Rewrite::fragmentsAdded).sum();
    long deadBytes =
        now.bytes() - rewrites.stream().mapToLong(CompactionReport.Rewrite::bytesAdded).sum();
    long savedLater = work.remaining().fragments() - work.remaining().tasks();
    boolean pays =
        filesSaved + savedLater
                >= options.get(ScheduleOptions.MIN_FRAGMENTS_SAVED).orElse(MIN_FRAGMENTS_SAVED)
            || work.bins().stream().anyMatch(planner::gainsBesidesFewerFragments);
    return new DueWork(
        snapshot.version(),
        now,
        !sources.isEmpty() && pays,
        indexing,
        filesSaved * BYTES_A_FILE + deadBytes + (indexing ? unindexedBytes(snapshot) : 0),
        blocked);
  }

  WatchReport.State state() {
    return compaction || indexing ? WatchReport.State.DUE : WatchReport.State.HEALTHY;
  }

  private static long unindexedBytes(Snapshot snapshot) {
    double bytes = snapshot.fragments().stream().mapToLong(Fragment::bytes).sum();
    long rows = snapshot.fragments().stream().mapToLong(Fragment::rows).sum();
    return Math.round(bytes / Math.max(1, rows) * IndexedSnapshot.unindexedRowsOf(snapshot));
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

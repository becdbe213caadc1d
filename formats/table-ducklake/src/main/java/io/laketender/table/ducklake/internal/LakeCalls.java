package io.laketender.table.ducklake.internal;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.LaketenderException;
import io.laketender.core.Maintenance;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Cutoff;
import io.laketender.core.option.Option;
import io.laketender.core.option.Options;
import io.laketender.core.report.CleanupReport;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.report.Failure;
import io.laketender.table.ducklake.DuckLake;
import io.laketender.table.ducklake.DuckLakeCall;
import io.laketender.table.ducklake.DuckLakeOptions;
import io.laketender.table.ducklake.DuckLakeOptions.Cleanup;
import io.laketender.table.ducklake.DuckLakeOptions.Compaction;
import io.laketender.table.ducklake.DuckLakeResult;
import io.laketender.table.ducklake.internal.catalog.Lake;
import io.laketender.table.ducklake.internal.cleanup.CleanupRules;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** DuckLake's calls, each one narrowed run of the common compaction or cleanup. */
final class LakeCalls implements DuckLake {
  private final Lake lake;

  private final Maintenance maintenance;

  LakeCalls(Lake lake, Maintenance maintenance) {
    this.lake = lake;

    this.maintenance = maintenance;
  }

  @Override
  public DuckLakeResult<CompactedFiles> mergeAdjacentFiles(Options options) {
    return Results.compacted(
        compact(
            Compaction.MERGE,
            olderThanAs(
                DuckLakeOptions.MERGE_OLDER_THAN,
                checked(DuckLakeCall.MERGE_ADJACENT_FILES, options))));
  }

  @Override
  public DuckLakeResult<CompactedFiles> rewriteDataFiles(Options options) {
    return Results.compacted(
        compact(Compaction.REWRITE, checked(DuckLakeCall.REWRITE_DATA_FILES, options)));
  }

  @Override
  public DuckLakeResult<FlushedRows> flushInlinedData(Options options) {
    return Results.flushed(
        compact(Compaction.FLUSH, checked(DuckLakeCall.FLUSH_INLINED_DATA, options)));
  }

  @Override
  public DuckLakeResult<ExpiredSnapshot> expireSnapshots(Options options) {
    CleanupRules.validate(checked(DuckLakeCall.EXPIRE_SNAPSHOTS, options));
    Optional<Cutoff> age =
        options.get(CommonOptions.OLDER_THAN).filter(cutoff -> !cutoff.sparesNothing());
    age.ifPresent(cutoff -> cutoff.requirePlausible(CommonOptions.OLDER_THAN, lake.now()));
    Map<Long, ExpiredSnapshot> described;
    try {
      described = describeSnapshots(options);
    } catch (LaketenderException e) {
      return new DuckLakeResult<>(
          options.isOn(CommonOptions.DRY_RUN),
          List.of(),
          List.of(),
          List.of(new Failure(lake.name(), e)),
          List.of());
    }
    if (age.isEmpty()) {
      return Results.expired(cleanup(Cleanup.SNAPSHOTS, options), described);
    }
    // In DuckLake's own call an age counts from a snapshot's commit, not from its replacement.
    Instant cutoff = age.get().resolve(lake.now());
    Set<Long> old =
        described.values().stream()
            .filter(snapshot -> snapshot.snapshotTime().isBefore(cutoff))
            .map(ExpiredSnapshot::snapshotId)
            .collect(Collectors.toSet());
    return Results.expired(
        old.isEmpty()
            ? new CleanupReport(options.isOn(CommonOptions.DRY_RUN), List.of(), List.of())
            : cleanup(
                Cleanup.SNAPSHOTS,
                options.without(CommonOptions.OLDER_THAN).with(DuckLakeOptions.VERSIONS, old)),
        described);
  }

  @Override
  public DuckLakeResult<DeletedFile> cleanupOldFiles(Options options) {
    return Results.deleted(
        cleanup(
            Cleanup.OLD_FILES,
            olderThanAs(
                DuckLakeOptions.DELETE_OLDER_THAN,
                checked(DuckLakeCall.CLEANUP_OLD_FILES, options))));
  }

  @Override
  public DuckLakeResult<DeletedFile> deleteOrphanedFiles(Options options) {
    return Results.deleted(
        cleanup(
            Cleanup.ORPHANS,
            olderThanAs(
                DuckLakeOptions.DELETE_OLDER_THAN,
                checked(DuckLakeCall.DELETE_ORPHANED_FILES, options))));
  }

  @Override
  public Checkpoint checkpoint(Options options) {
    Map<Long, ExpiredSnapshot> described =
        describeSnapshots(checked(DuckLakeCall.CHECKPOINT, options));
    return Results.checkpoint(maintenance.optimize(options), described);
  }

  @Override
  public DuckLakeResult<ListedFile> listFiles(Options options) {
    lake.requireDataPath(checked(DuckLakeCall.LIST_FILES, options));
    return lake.read(options, session -> FileList.of(session, options, lake.now()));
  }

  private CompactionReport compact(Compaction kind, Options options) {
    return maintenance.compact(options.with(DuckLakeOptions.COMPACT_ONLY, kind));
  }

  private CleanupReport cleanup(Cleanup kind, Options options) {
    return maintenance.cleanup(options.with(DuckLakeOptions.CLEANUP_ONLY, kind));
  }

  /** Read first, since an expiry erases what its result is to show. */
  private Map<Long, ExpiredSnapshot> describeSnapshots(Options options) {
    return lake.read(options, session -> Results.describeSnapshots(session.sql()));
  }

  /** In the calls that merge or delete files, {@code older_than} is the age of files. */
  private static Options olderThanAs(Option<Cutoff> meant, Options options) {
    Options others = options.without(CommonOptions.OLDER_THAN);
    return options.get(CommonOptions.OLDER_THAN).map(age -> others.with(meant, age)).orElse(others);
  }

  private static Options checked(DuckLakeCall call, Options options) {
    for (Option<?> option : options.keys()) {
      if (!call.options().contains(option)) {
        throw new InvalidOptionException(
            option
                + " does not apply to "
                + call.name().toLowerCase(Locale.ROOT)
                + "; leave it out");
      }
    }
    return options;
  }
}

package io.laketender.table.ducklake.internal;

import static java.util.Objects.requireNonNull;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.LaketenderException;
import io.laketender.core.Maintenance;
import io.laketender.core.option.CommonOptions;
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
import io.laketender.table.ducklake.internal.jdbc.UnknownOutcomeException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** DuckLake's calls, each one narrowed run of the common compaction or cleanup. */
final class LakeCalls implements DuckLake {
  private final Lake lake;
  private final LakeStore store;
  private final Maintenance maintenance;

  LakeCalls(Lake lake, LakeStore store, Maintenance maintenance) {
    this.lake = lake;
    this.store = store;
    this.maintenance = maintenance;
  }

  @Override
  public DuckLakeResult<CompactedFiles> mergeAdjacentFiles(Options options) {
    return Results.compacted(
        compact(Compaction.MERGE, checked(DuckLakeCall.MERGE_ADJACENT_FILES, options)));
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
    return expire(checked(DuckLakeCall.EXPIRE_SNAPSHOTS, options));
  }

  @Override
  public DuckLakeResult<DeletedFile> cleanupOldFiles(Options options) {
    return Results.deleted(
        cleanup(Cleanup.OLD_FILES, ageingFiles(checked(DuckLakeCall.CLEANUP_OLD_FILES, options))));
  }

  @Override
  public DuckLakeResult<DeletedFile> deleteOrphanedFiles(Options options) {
    return Results.deleted(
        cleanup(
            Cleanup.ORPHANS, ageingFiles(checked(DuckLakeCall.DELETE_ORPHANED_FILES, options))));
  }

  @Override
  public Checkpoint checkpoint(Options options) {
    store.tables(checked(DuckLakeCall.CHECKPOINT, options));
    store.checkFilesLocatable(options);
    store.checkCompactable(options);
    Options compacting = only(options, option -> option.steps().contains(Option.Step.COMPACT));
    if (store.deletesReplacedFilesAtOnce(options)) {
      compacting = compacting.with(CommonOptions.CHECK_ROWS, true);
    }
    Options cleaning = only(options, option -> option.steps().contains(Option.Step.CLEANUP));
    // These two would shorten the orphans' safety, which only delete_unverified may do here.
    Options forOrphans =
        only(
            cleaning,
            option ->
                !option.equals(DuckLakeOptions.CLEANUP_ALL) && !isShortFileAge(option, options));
    DuckLakeResult<FlushedRows> flushed = Results.flushed(compact(Compaction.FLUSH, compacting));
    DuckLakeResult<ExpiredSnapshot> expired = expire(cleaning);
    DuckLakeResult<CompactedFiles> merged =
        Results.compacted(compact(Compaction.MERGE, compacting));
    DuckLakeResult<CompactedFiles> rewritten =
        Results.compacted(compact(Compaction.REWRITE, compacting));
    if (Stream.of(flushed, merged, rewritten).anyMatch(LakeCalls::leftACommitUnsettled)) {
      DuckLakeResult<DeletedFile> withheld =
          new DuckLakeResult<>(
              false,
              List.of(),
              List.of("nothing is deleted while a commit's outcome is unknown"),
              List.of());
      return new Checkpoint(flushed, expired, merged, rewritten, withheld, withheld);
    }
    return new Checkpoint(
        flushed,
        expired,
        merged,
        rewritten,
        Results.deleted(cleanup(Cleanup.OLD_FILES, cleaning)),
        Results.deleted(cleanup(Cleanup.ORPHANS, forOrphans)));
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

  private DuckLakeResult<ExpiredSnapshot> expire(Options options) {
    // Read first, since the expiry erases what the result is to show.
    Map<Long, ExpiredSnapshot> described;
    try {
      described = lake.read(options, session -> Results.describeSnapshots(session.sql()));
    } catch (LaketenderException e) {
      return new DuckLakeResult<>(
          options.isOn(CommonOptions.DRY_RUN),
          List.of(),
          List.of(),
          List.of(new Failure(lake.name(), e)));
    }
    return Results.expired(cleanup(Cleanup.SNAPSHOTS, options), described);
  }

  private static boolean leftACommitUnsettled(DuckLakeResult<?> step) {
    return step.failures().stream()
        .flatMap(
            failure ->
                Stream.<Throwable>iterate(failure.cause(), Objects::nonNull, Throwable::getCause))
        .anyMatch(UnknownOutcomeException.class::isInstance);
  }

  private boolean isShortFileAge(Option<?> option, Options options) {
    return option.equals(DuckLakeOptions.DELETE_OLDER_THAN)
        && options
            .get(DuckLakeOptions.DELETE_OLDER_THAN)
            .filter(age -> CleanupRules.endangersWriters(age, lake.now()))
            .isPresent();
  }

  /** In the calls that delete files, {@code older_than} is the age of files. */
  private static Options ageingFiles(Options options) {
    Options others = only(options, option -> !option.equals(CommonOptions.OLDER_THAN));
    return options
        .get(CommonOptions.OLDER_THAN)
        .map(age -> others.with(DuckLakeOptions.DELETE_OLDER_THAN, age))
        .orElse(others);
  }

  private static Options only(Options options, Predicate<Option<?>> wanted) {
    Options kept = Options.none();
    for (Option<?> option : options.keys()) {
      if (wanted.test(option)) {
        kept = kept.withText(option, requireNonNull(options.asText().get(option.name())));
      }
    }
    return kept;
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

package io.laketender.table.ducklake.internal;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.Maintenance;
import io.laketender.core.format.FileFormat;
import io.laketender.core.format.RewriteContext;
import io.laketender.core.option.Option;
import io.laketender.core.option.Options;
import io.laketender.core.option.RowOrder;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.report.ConfigReport;
import io.laketender.core.report.HistoryReport;
import io.laketender.core.table.CommitOutcome;
import io.laketender.core.table.Configurable;
import io.laketender.core.table.FormatCalls;
import io.laketender.core.table.History;
import io.laketender.core.table.Inlining;
import io.laketender.core.table.KeptOpen;
import io.laketender.core.table.ManifestStore;
import io.laketender.core.table.Preconditions;
import io.laketender.core.table.Purgeable;
import io.laketender.core.table.Recoverable;
import io.laketender.core.table.Recovery;
import io.laketender.core.table.Restorable;
import io.laketender.core.table.Snapshot;
import io.laketender.core.table.Verifiable;
import io.laketender.table.ducklake.DuckLake;
import io.laketender.table.ducklake.DuckLakeOptions;
import io.laketender.table.ducklake.DuckLakeOptions.Compaction;
import io.laketender.table.ducklake.internal.catalog.Lake;
import io.laketender.table.ducklake.internal.catalog.LakeTable;
import io.laketender.table.ducklake.internal.catalog.Session;
import io.laketender.table.ducklake.internal.catalog.TableChoice;
import io.laketender.table.ducklake.internal.cleanup.CleanupRules;
import io.laketender.table.ducklake.internal.cleanup.LakeHistory;
import io.laketender.table.ducklake.internal.cleanup.LakePurge;
import io.laketender.table.ducklake.internal.commit.Commit;
import io.laketender.table.ducklake.internal.commit.Origin;
import io.laketender.table.ducklake.internal.job.JobCatalog;
import io.laketender.table.ducklake.internal.job.LakeFileFormat;
import io.laketender.table.ducklake.internal.recovery.LakeRecovery;
import io.laketender.table.ducklake.internal.recovery.SnapshotLog;
import io.laketender.table.ducklake.internal.recovery.TableRestore;
import io.laketender.table.ducklake.internal.snapshot.FileSnapshot;
import io.laketender.table.ducklake.internal.snapshot.FlushSnapshot;
import io.laketender.table.ducklake.internal.snapshot.TableOrder;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A lake as one history of snapshots, which spans all its tables. */
public final class LakeStore
    implements ManifestStore,
        Inlining,
        Preconditions,
        KeptOpen,
        FormatCalls,
        Configurable,
        Verifiable,
        Recoverable,
        Restorable,
        Purgeable {
  private final Lake lake;

  public LakeStore(Lake lake) {
    this.lake = lake;
  }

  @Override
  public String name() {
    return lake.name();
  }

  @Override
  public List<String> tables(Options options) {
    validate(options);
    return lake.read(
        options,
        session -> {
          List<LakeTable> tables = TableChoice.of(session.sql(), options);
          options
              .get(DuckLakeOptions.PARTITION)
              .ifPresent(
                  partition -> FileSnapshot.requirePartitionKeys(session.sql(), tables, partition));
          RowOrder.in(options)
              .ifPresent(
                  order ->
                      tables.forEach(
                          table -> TableOrder.requirePossible(session.sql(), table, order)));
          return tables.stream().map(table -> table.name().toString()).toList();
        });
  }

  @Override
  public void checkFilesLocatable(Options options) {
    lake.requireDataPath(options);
  }

  @Override
  public void checkCompactable(Options options) {
    Commit.requireAllowed(lake, lake.read(options, Session::settings), options);
  }

  @Override
  public Optional<Options> flushOptions(Options options) {
    return options.get(DuckLakeOptions.COMPACT_ONLY).isEmpty()
            && options.get(DuckLakeOptions.PARTITION).isEmpty()
        ? Optional.of(Options.none().with(DuckLakeOptions.COMPACT_ONLY, Compaction.FLUSH))
        : Optional.empty();
  }

  @Override
  public Snapshot snapshot(String table, Options options) {
    lake.requireDataPath(options);
    return flushes(options)
        ? FlushSnapshot.read(lake, table, options)
        : lake.read(options, session -> new FileSnapshot(session, table, options));
  }

  @Override
  public void keepOpen(boolean keep) {
    lake.keepOpen(keep);
  }

  @Override
  public void checkOwns(RewriteTask task, Options options) {
    Origin.require(lake, task, options);
  }

  @Override
  public FileFormat fileFormat() {
    return new LakeFileFormat(JobCatalog.of(lake));
  }

  @Override
  public List<CommitOutcome> commit(
      List<RewriteResult> results, Options options, Runnable checkpoint) {
    lake.requireDataPath(options);
    return results.isEmpty() ? List.of() : new Commit(lake, results, options).run(checkpoint);
  }

  @Override
  public boolean deletesReplacedFilesAtOnce(Options options) {
    return new CleanupRules(options, lake.read(options, Session::settings))
        .deletesAtOnce(lake.now());
  }

  @Override
  public History history(Options options, Instant now) {
    lake.requireDataPath(options);
    return new LakeHistory(lake, options, now);
  }

  @Override
  public List<FileCheck> fileChecks(Options options) {
    return lake.read(options, session -> FileChecks.of(session, options));
  }

  @Override
  public Recovery recovery() {
    return new LakeRecovery(lake, FileChecks::of);
  }

  @Override
  public List<HistoryReport.Entry> log(Options options, RewriteContext context) {
    return new SnapshotLog(lake, options).entries(context);
  }

  @Override
  public Restore planRestore(String table, long version, Options options, RewriteContext context) {
    return new TableRestore(lake, table, version, options, context);
  }

  @Override
  public Purge purge(Options options) {
    return new LakePurge(lake, options);
  }

  @Override
  public List<ConfigReport.Entry> config(Options options) {
    return new LakeConfig(lake, options).entries();
  }

  @Override
  public Map<String, Set<Option<?>>> storedOptions(Options options) {
    return new LakeConfig(lake, options).storedOptions();
  }

  @Override
  public Update updateConfig(Map<String, String> set, Set<String> unset, Options options) {
    new LakeConfig(lake, options).update(set, unset);
    return new Update(config(options), Set.of());
  }

  @Override
  public <T> Optional<T> formatCalls(Class<T> type, Maintenance maintenance) {
    return type == DuckLake.class
        ? Optional.of(type.cast(new LakeCalls(lake, maintenance)))
        : Optional.empty();
  }

  private static boolean flushes(Options options) {
    return options.get(DuckLakeOptions.COMPACT_ONLY).equals(Optional.of(Compaction.FLUSH));
  }

  private static void validate(Options options) {
    CleanupRules.validate(options);
    if (options.get(DuckLakeOptions.MIN_FILE_SIZE).orElse(0L)
        >= options.get(DuckLakeOptions.MAX_FILE_SIZE).orElse(Long.MAX_VALUE)) {
      throw new InvalidOptionException(
          "min_file_size leaves no file to merge; make it less than max_file_size");
    }
    if (flushes(options) && options.get(DuckLakeOptions.PARTITION).isPresent()) {
      throw new InvalidOptionException(
          "inlined rows have no partition until they are flushed; leave partition out");
    }
  }
}

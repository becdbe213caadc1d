package io.laketender.table.ducklake;

import io.laketender.core.Maintenance;
import io.laketender.core.option.Options;
import io.laketender.core.report.BlockedWork;
import io.laketender.core.report.Failure;
import io.laketender.core.report.Report;
import io.laketender.core.storage.Location;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * DuckLake's own maintenance calls, reached through {@link Maintenance#as}. {@link DuckLakeCall}
 * lists the options of each. Without a schema or table, a call works on the whole lake. Only
 * Laketender implements this, and later releases may add calls.
 *
 * <p>Rows have DuckLake's columns, with null where it has NULL. <b>Check each result's {@link
 * Report#failures}</b>, which are not thrown.
 */
public interface DuckLake {
  /** Merges small files that have no deleted row. Every snapshot reads as before. */
  DuckLakeResult<CompactedFiles> mergeAdjacentFiles(Options options);

  /** Writes the live rows of heavily deleted files anew. Old snapshots keep the old files. */
  DuckLakeResult<CompactedFiles> rewriteDataFiles(Options options);

  /** Moves inlined rows and deletes into files, unless that would change a value. */
  DuckLakeResult<FlushedRows> flushInlinedData(Options options);

  /**
   * Removes snapshots for good, never the latest, and schedules the files that only they needed.
   * With no option given or stored, it removes none. Its own {@code older_than} goes by when a
   * snapshot was committed, as in DuckLake; the stored age goes by when it was replaced.
   */
  DuckLakeResult<ExpiredSnapshot> expireSnapshots(Options options);

  /**
   * Deletes scheduled files; {@code older_than} is the time since they were scheduled. Default: the
   * lake's option, else 2 days.
   */
  DuckLakeResult<DeletedFile> cleanupOldFiles(Options options);

  /**
   * Deletes files that the catalog does not know; {@code older_than} is the time since they were
   * written. A file of a running transaction is unknown too, and only its age protects it.
   */
  DuckLakeResult<DeletedFile> deleteOrphanedFiles(Options options);

  /**
   * Does what the six other maintenance calls do. It is {@link Maintenance#optimize} with
   * DuckLake's results, so it flushes, merges and rewrites first, and keeps the snapshot that it
   * began on.
   */
  Checkpoint checkpoint(Options options);

  /** The files of the table that the options name. */
  DuckLakeResult<ListedFile> listFiles(Options options);

  /** One batch of files that was merged or rewritten. */
  record CompactedFiles(
      String schemaName, String tableName, int filesProcessed, int filesCreated) {}

  /** The rows of one table that left the catalog, ended ones included. */
  record FlushedRows(String schemaName, String tableName, long rowsFlushed) {}

  /**
   * A snapshot that was removed, with its changes as the catalog spells them.
   *
   * @param schemaVersion -1, with no other details, if the snapshot was committed during this call
   */
  record ExpiredSnapshot(
      long snapshotId,
      Instant snapshotTime,
      long schemaVersion,
      String changes,
      @Nullable String author,
      @Nullable String commitMessage,
      @Nullable String commitExtraInfo) {}

  /** A file that was deleted. */
  record DeletedFile(Location path, long sizeBytes) {}

  /** A data file, with its delete file if it has one. Encryption keys are not given out. */
  record ListedFile(
      Location dataFile,
      long dataFileSizeBytes,
      @Nullable Long dataFileFooterSize,
      @Nullable Location deleteFile,
      @Nullable Long deleteFileSizeBytes,
      @Nullable Long deleteFileFooterSize) {}

  /** The outcome of each step of a checkpoint. */
  record Checkpoint(
      DuckLakeResult<FlushedRows> flushed,
      DuckLakeResult<ExpiredSnapshot> expired,
      DuckLakeResult<CompactedFiles> merged,
      DuckLakeResult<CompactedFiles> rewritten,
      DuckLakeResult<DeletedFile> oldFiles,
      DuckLakeResult<DeletedFile> orphans)
      implements Report {
    @Override
    public List<Failure> failures() {
      return Stream.of(flushed, expired, merged, rewritten, oldFiles, orphans)
          .flatMap(step -> step.failures().stream())
          .toList();
    }

    @Override
    public List<BlockedWork> blocked() {
      return Stream.of(flushed, merged, rewritten)
          .flatMap(step -> step.blocked().stream())
          .toList();
    }
  }
}

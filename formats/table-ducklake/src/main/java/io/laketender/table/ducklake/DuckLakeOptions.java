package io.laketender.table.ducklake;

import static io.laketender.core.option.Option.Step.BACKUP;
import static io.laketender.core.option.Option.Step.CLEANUP;
import static io.laketender.core.option.Option.Step.COMPACT;
import static io.laketender.core.option.Option.Step.CONFIG;
import static io.laketender.core.option.Option.Step.REPAIR;
import static io.laketender.core.option.Option.Step.VERIFY;

import io.laketender.core.Maintenance;
import io.laketender.core.option.Cutoff;
import io.laketender.core.option.Option;
import io.laketender.core.option.ValueType;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The options that only DuckLakes take, under DuckLake's own names where it has them. One that is
 * unset comes from the lake's stored options if they have it, and otherwise has the default that
 * its description gives.
 */
public final class DuckLakeOptions {
  /** The kinds of work that write new files. */
  public enum Compaction {
    MERGE,
    REWRITE,
    FLUSH
  }

  /** The kinds of thing that a cleanup removes. */
  public enum Cleanup {
    SNAPSHOTS,
    OLD_FILES,
    ORPHANS
  }

  private static final ValueType<Long> POSITIVE_SIZE =
      ValueType.SIZE.where(bytes -> bytes > 0, "it must be at least 1");

  /**
   * Where the lake's files are, in place of the path that the catalog stores. <b>If it is another
   * lake's folder, that lake's files look like orphans.</b>
   */
  public static final Option<String> DATA_PATH =
      Option.of(
          "data_path",
          ValueType.TEXT,
          "Where the lake's files are. Default: the path that the catalog stores.",
          COMPACT,
          CLEANUP,
          VERIFY,
          CONFIG,
          BACKUP,
          REPAIR);

  public static final Option<String> METADATA_SCHEMA =
      Option.of(
          "metadata_schema",
          ValueType.TEXT,
          "The database schema that holds the catalog. Default: public on PostgreSQL.",
          COMPACT,
          CLEANUP,
          VERIFY,
          CONFIG,
          BACKUP,
          REPAIR);

  public static final Option<String> SCHEMA =
      Option.of(
          "schema",
          ValueType.TEXT,
          "Work on this schema of the lake alone.",
          COMPACT,
          CLEANUP,
          VERIFY,
          CONFIG,
          REPAIR);

  public static final Option<Map<String, String>> PARTITION =
      Option.of(
          "partition",
          OptionTypes.PARTITION,
          "Merge or rewrite this partition alone, such as region=eu,year=2025.",
          COMPACT);

  public static final Option<Compaction> COMPACT_ONLY =
      Option.of(
          "compact_only",
          OptionTypes.choice(Compaction.class),
          "Only merge, rewrite or flush. Default: merge and rewrite; optimize flushes first.",
          COMPACT);

  public static final Option<Long> TARGET_FILE_SIZE =
      Option.of(
          "target_file_size",
          POSITIVE_SIZE,
          "The size that new files aim for. Default: the lake's option, else 512 MiB.",
          COMPACT);

  public static final Option<Long> MIN_FILE_SIZE =
      Option.of(
          "min_file_size", ValueType.SIZE, "Merge only files of at least this size.", COMPACT);

  public static final Option<Long> MAX_FILE_SIZE =
      Option.of(
          "max_file_size",
          POSITIVE_SIZE,
          "Merge only files below this size. Default: the target file size.",
          COMPACT);

  public static final Option<Cutoff> NEWER_THAN =
      Option.of(
          "newer_than",
          ValueType.CUTOFF,
          "Merge only files that entered the lake within this age, or since this date.",
          COMPACT);

  /** {@link DuckLake#mergeAdjacentFiles} takes this as {@code older_than}, as DuckLake does. */
  public static final Option<Cutoff> MERGE_OLDER_THAN =
      Option.of(
          "merge_older_than",
          ValueType.CUTOFF,
          "Merge only files that entered the lake before this age or date.",
          COMPACT);

  public static final Option<Long> MAX_COMPACTED_FILES =
      Option.of(
          "max_compacted_files",
          ValueType.count(1, Long.MAX_VALUE),
          "Compact at most this many batches of files per table.",
          COMPACT);

  public static final Option<Double> DELETE_THRESHOLD =
      Option.of(
          "delete_threshold",
          ValueType.NUMBER.where(share -> share >= 0 && share <= 1, "it must be between 0 and 1"),
          "Rewrite a file once this share of it is dead. Default: the lake's option, else"
              + " 0.95.",
          COMPACT);

  public static final Option<String> COMMIT_MESSAGE =
      Option.of(
          "commit_message",
          ValueType.TEXT,
          "The message of each new snapshot. Default: what was done.",
          COMPACT,
          REPAIR);

  public static final Option<String> AUTHOR =
      Option.of(
          "author",
          ValueType.TEXT,
          "The author of each new snapshot. Default: Laketender.",
          COMPACT,
          REPAIR);

  public static final Option<Cleanup> CLEANUP_ONLY =
      Option.of(
          "cleanup_only",
          OptionTypes.choice(Cleanup.class),
          "Remove only snapshots, old-files or orphans. Default: all three.",
          CLEANUP);

  /** Expires just these snapshots, whatever their age. The latest always stays. */
  public static final Option<Set<Long>> VERSIONS =
      Option.of(
          "versions",
          OptionTypes.SNAPSHOT_IDS,
          "Expire just these snapshots, such as 2,3.",
          CLEANUP);

  public static final Option<Cutoff> DELETE_OLDER_THAN =
      Option.of(
          "delete_older_than",
          ValueType.CUTOFF,
          "Delete files that left the lake before this age or date. Default: the lake's option,"
              + " else 2 days.",
          CLEANUP);

  /**
   * Deletes files that have left the lake however recently; by default they stay for 2 days.
   * <b>Running queries may still need them</b>, and in {@link DuckLake#deleteOrphanedFiles} it
   * takes the files of running transactions.
   */
  public static final Option<Boolean> CLEANUP_ALL =
      Option.of(
          "cleanup_all",
          ValueType.BOOLEAN,
          "Delete files that have left the lake, however recently. Running queries may still need"
              + " them.",
          CLEANUP);

  /**
   * Also deletes Parquet files that DuckLake did not write, or that lie outside the data path; by
   * default they are only reported. <b>Others may be using them.</b>
   */
  public static final Option<Boolean> DELETE_FOREIGN =
      Option.of(
          "delete_foreign",
          ValueType.BOOLEAN,
          "Also delete Parquet files that DuckLake did not write, or that lie outside the data"
              + " path.",
          CLEANUP);

  /**
   * Makes this catalog the one that may delete files below the data path, as after it was moved or
   * restored.
   *
   * <p><b>Files that only another catalog names can then be deleted.</b>
   */
  public static final Option<Boolean> CLAIM_DATA_PATH =
      Option.of(
          "claim_data_path",
          ValueType.BOOLEAN,
          "Record that this catalog alone uses the data path, as after moving or restoring it."
              + " Unsafe on a copy.",
          CLEANUP);

  /** For {@link DuckLake#listFiles} alone. */
  public static final Option<Long> SNAPSHOT_VERSION =
      Option.of(
          "snapshot_version",
          ValueType.count(0, Long.MAX_VALUE),
          "List the files of this snapshot. Default: the latest.");

  /** For {@link DuckLake#listFiles} alone. */
  public static final Option<Cutoff> SNAPSHOT_TIME =
      Option.of(
          "snapshot_time", ValueType.CUTOFF, "List the files as of this date, or this long ago.");

  /**
   * Every option of this class that a call of {@link Maintenance} takes: all but the two of {@link
   * DuckLake#listFiles}.
   */
  public static final List<Option<?>> ALL =
      List.of(
          DATA_PATH,
          METADATA_SCHEMA,
          SCHEMA,
          PARTITION,
          COMPACT_ONLY,
          TARGET_FILE_SIZE,
          MIN_FILE_SIZE,
          MAX_FILE_SIZE,
          NEWER_THAN,
          MERGE_OLDER_THAN,
          MAX_COMPACTED_FILES,
          DELETE_THRESHOLD,
          COMMIT_MESSAGE,
          AUTHOR,
          CLEANUP_ONLY,
          VERSIONS,
          DELETE_OLDER_THAN,
          CLEANUP_ALL,
          DELETE_FOREIGN,
          CLAIM_DATA_PATH);

  private DuckLakeOptions() {}
}

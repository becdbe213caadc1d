package io.laketender.core.option;

import static io.laketender.core.option.Option.Step.BACKUP;
import static io.laketender.core.option.Option.Step.CLEANUP;
import static io.laketender.core.option.Option.Step.COMPACT;
import static io.laketender.core.option.Option.Step.CONFIG;
import static io.laketender.core.option.Option.Step.INDEX;
import static io.laketender.core.option.Option.Step.REPAIR;
import static io.laketender.core.option.Option.Step.VERIFY;

import io.laketender.core.plan.Strategy;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/**
 * The options that every table format takes. Each adapter declares its own beside these.
 *
 * <p>A switch is off unless it is set. Every other default is in the option's {@link
 * Option#description}.
 */
public final class CommonOptions {
  public static final Option<Boolean> DRY_RUN =
      Option.of(
          "dry_run",
          ValueType.BOOLEAN,
          "Report what would be done, and change nothing.",
          COMPACT,
          INDEX,
          CLEANUP,
          BACKUP,
          REPAIR);
  public static final Option<String> TABLE =
      Option.of(
          "table",
          ValueType.TEXT,
          "Work on this table alone.",
          COMPACT,
          INDEX,
          CLEANUP,
          VERIFY,
          CONFIG,
          BACKUP,
          REPAIR);
  public static final Option<Long> NUM_THREADS =
      Option.of(
          "num_threads",
          ValueType.count(1, 1024),
          "Threads that rewrite, copy or check files. Default: one per processor.",
          COMPACT,
          INDEX,
          VERIFY,
          BACKUP,
          REPAIR);
  public static final Option<Strategy> STRATEGY =
      Option.of(
          "strategy",
          ValueType.of(
              "STRATEGY",
              CommonOptions::strategy,
              strategy -> strategy.name().toLowerCase(Locale.ROOT)),
          "full merges all that is below the target; tiered leaves a large fragment alone until"
              + " merging into it pays. Default: full.",
          COMPACT);
  public static final Option<RowOrder> SORT_BY =
      Option.of(
          "sort_by",
          ValueType.of("COLUMN,...", RowOrder::sortedBy, RowOrder::keyText),
          "Sort the rows across files by these columns, each of which desc may follow. Default: the"
              + " order that is stored with the table.",
          COMPACT);

  public static final Option<RowOrder> CLUSTER_BY =
      Option.of(
          "cluster_by",
          ValueType.of("COLUMN,...", RowOrder::clusteredBy, RowOrder::keyText),
          "Group the rows so that a filter on any one of these columns skips most files.",
          COMPACT);

  public static final Option<Long> MAX_SORT_BYTES =
      Option.of(
          "max_sort_bytes",
          ValueType.SIZE.where(bytes -> bytes > 0, "it must be at least 1"),
          "The most stored bytes to put in order at once, which bounds the temporary space."
              + " Default: 32 GiB.",
          COMPACT);

  public static final Option<Long> COMMIT_BATCH_BYTES =
      Option.of(
          "commit_batch_bytes",
          ValueType.SIZE.where(bytes -> bytes > 0, "it must be at least 1"),
          "Commit whenever this much input is rewritten, so that a killed run keeps it. Default: 4"
              + " GiB.",
          COMPACT);

  /**
   * Decodes each task's input and output, and compares them before the commit. A run that will
   * delete its own inputs does so unasked.
   */
  public static final Option<Boolean> CHECK_ROWS =
      Option.of(
          "check_rows",
          ValueType.BOOLEAN,
          "Compare a fingerprint of the live input rows with the output's before each commit.",
          COMPACT);

  public static final Option<Boolean> REWRITE_ALL =
      Option.of(
          "rewrite_all",
          ValueType.BOOLEAN,
          "Rewrite every fragment, even one that is full and has nothing to drop, as for a new file"
              + " version or compression.",
          COMPACT);

  /**
   * Versions that were replaced before this expire, so the table can still be read as it was at any
   * later moment. Default: the stored retention, else 7 days in Lance and never in a DuckLake.
   *
   * <p><b>An expired version cannot be read again.</b> Beside running readers or writers, keep an
   * age that is longer than their longest query or commit.
   */
  public static final Option<Cutoff> OLDER_THAN =
      Option.of(
          "older_than",
          ValueType.CUTOFF,
          "Expire versions that were replaced before this age or date. Default: the table's"
              + " retention, else the format's.",
          CLEANUP);

  /**
   * This many of the newest versions stay. With {@link #OLDER_THAN}, a version must pass both
   * limits to expire. An age that is stored with the table holds too. With no age at all, what was
   * replaced within the last hour stays.
   */
  public static final Option<Long> RETAIN_VERSIONS =
      Option.of(
          "retain_versions",
          ValueType.count(0, Long.MAX_VALUE),
          "Keep this many of the newest versions. The latest always stays.",
          CLEANUP);

  /**
   * A version stays for at least this long after it was replaced, whatever any other option says.
   * If the table stores a minimum too, the longer one holds.
   */
  public static final Option<Duration> MIN_RETENTION =
      Option.of(
          "min_retention",
          ValueType.DURATION,
          "Keep each version for at least this long after it was replaced, whatever else is asked."
              + " It can raise a stored minimum, but not lower it.",
          CLEANUP);

  /**
   * Files that no version names are deleted however recent they are; by default they are safe for 7
   * days, or 2 in a DuckLake.
   *
   * <p><b>This destroys the files of a write that is under way</b>, uncommitted results included.
   */
  public static final Option<Boolean> DELETE_UNVERIFIED =
      Option.of(
          "delete_unverified",
          ValueType.BOOLEAN,
          "Also delete recent files that no version names. Unsafe beside a running writer.",
          CLEANUP);

  /** A writer or a reader that began before a purge's rewrites has this long to finish. */
  public static final Option<Duration> GRACE =
      Option.of(
          "grace",
          ValueType.DURATION,
          "Wait this long before history expires, so that queries and commits under way can end."
              + " Default: 10 seconds.",
          Option.Step.PURGE);

  public static final Option<Boolean> FULL =
      Option.of(
          "full",
          ValueType.BOOLEAN,
          "Decode every file, instead of reading its footer only.",
          VERIFY,
          BACKUP,
          REPAIR);

  public static final Option<Boolean> ALL_VERSIONS =
      Option.of(
          "all_versions",
          ValueType.BOOLEAN,
          "Back up every retained version, instead of the latest only.",
          BACKUP);

  /** Every option of this class. */
  public static final List<Option<?>> ALL =
      List.of(
          DRY_RUN,
          TABLE,
          NUM_THREADS,
          STRATEGY,
          SORT_BY,
          CLUSTER_BY,
          MAX_SORT_BYTES,
          COMMIT_BATCH_BYTES,
          CHECK_ROWS,
          REWRITE_ALL,
          OLDER_THAN,
          RETAIN_VERSIONS,
          MIN_RETENTION,
          DELETE_UNVERIFIED,
          GRACE,
          FULL,
          ALL_VERSIONS);

  private CommonOptions() {}

  private static Strategy strategy(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "full" -> Strategy.FULL;
      case "tiered" -> Strategy.TIERED;
      default -> throw new IllegalArgumentException("expected full or tiered");
    };
  }
}

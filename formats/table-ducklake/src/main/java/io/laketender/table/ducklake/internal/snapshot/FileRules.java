package io.laketender.table.ducklake.internal.snapshot;

import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.plan.Fragment;
import io.laketender.table.ducklake.DuckLakeOptions;
import io.laketender.table.ducklake.DuckLakeOptions.Compaction;
import io.laketender.table.ducklake.internal.catalog.DataFileRow;
import io.laketender.table.ducklake.internal.catalog.LiveFile;
import io.laketender.table.ducklake.internal.catalog.StoredOptions;
import java.util.Optional;

/**
 * Which of a table's files are merged or rewritten, and with which others.
 *
 * <p>A call for merges alone, or rewrites alone, chooses as DuckLake's own does. A call for both
 * also merges files that have deletes, and files of schemas that no snapshot has any more.
 */
final class FileRules {
  private static final double DEFAULT_DELETE_THRESHOLD = 0.95;

  private final TableState state;
  private final boolean merges;
  private final boolean rewrites;
  private final boolean rewritesAll;
  private final boolean ordersRows;
  private final double deleteThreshold;
  private final long targetBytes;

  /** From when all schemas that still count begin. */
  private final long schemaHorizon;

  FileRules(TableState state, boolean ordersRows) {
    this.state = state;
    this.ordersRows = ordersRows;
    Options options = state.options();
    merges =
        !state.erases()
            && options.get(DuckLakeOptions.COMPACT_ONLY).map(Compaction.MERGE::equals).orElse(true);
    rewrites =
        options.get(DuckLakeOptions.COMPACT_ONLY).map(Compaction.REWRITE::equals).orElse(true);
    rewritesAll = options.isOn(CommonOptions.REWRITE_ALL);
    deleteThreshold =
        state.erases()
            ? 0
            : options
                .get(DuckLakeOptions.DELETE_THRESHOLD)
                .or(
                    () ->
                        state.settings().get(StoredOptions.REWRITE_DELETE_THRESHOLD, state.table()))
                .orElse(DEFAULT_DELETE_THRESHOLD);
    targetBytes = state.targetFileSize();
    // A change feed that starts at a file's first snapshot takes all its rows for new ones.
    schemaHorizon =
        merges && rewrites ? state.definition().schemaStart(state.oldestSnapshot() - 1) : 0;
  }

  boolean needsRewrite(LiveFile file) {
    DataFileRow row = file.row();
    long dropped = shedsColumns(file) ? droppedBytes(file) : 0;
    double dead = Fragment.deadShare(row.rowCount(), file.deletedRows(), row.sizeBytes(), dropped);
    return rewrites
        && ((dead > 0 && dead >= deleteThreshold)
            || (rewritesAll && !keepsHistoryWhenForced(file)));
  }

  /** Whether the file is written anew even if there is nothing to merge it with. */
  boolean mustRewrite(LiveFile file) {
    return needsRewrite(file) || (rewritesAll && canMerge(file));
  }

  long droppedBytes(LiveFile file) {
    return state.droppedBytes().getOrDefault(file.id(), 0L);
  }

  /** The first snapshot of the schema in which a rewrite or a merge writes the file's rows. */
  long schemaToWrite(LiveFile file, boolean merged) {
    return !merged && (shedsColumns(file) || state.erases())
        ? schemaAt(state.snapshot())
        : schemaOf(file);
  }

  /** DuckLake's own rewrite keeps dropped columns, and so does the call that stands for it. */
  private boolean shedsColumns(LiveFile file) {
    return (merges || rewritesAll) && state.droppedBytes().containsKey(file.id());
  }

  /** A merge leaves the change feed as it is, but can neither drop anything nor split a file. */
  private boolean keepsHistoryWhenForced(LiveFile file) {
    return canMerge(file)
        && !file.hasDeletes()
        && !shedsColumns(file)
        && file.row().sizeBytes() < 2 * targetBytes;
  }

  /** Why the options leave a file out, if they do. */
  Optional<String> exclusion(LiveFile file) {
    if (mustRewrite(file)) {
      return Optional.empty();
    }
    if (canMerge(file)) {
      return !ordersRows && wasCutAtTargetSize(file)
          ? Optional.of("already about full")
          : Optional.empty();
    }
    if (!state.mergeWindow().includes(file.row())) {
      return Optional.of("it entered the lake outside the period to merge");
    }
    if (!file.hasDeletes()) {
      return Optional.of("no row is deleted");
    }
    return Optional.of(
        rewrites
            ? "its deleted share is below the delete threshold of " + deleteThreshold
            : "it has deleted rows, which only a rewrite drops");
  }

  /** Equal for files of one partition that may go into one task. */
  String group(LiveFile file) {
    // A small file joins the merge, since what a rewrite left of it would be merged next.
    boolean merged =
        canMerge(file)
            && (!needsRewrite(file)
                || (file.row().sizeBytes() < targetBytes && !rewritesAll && !shedsColumns(file)));
    String schemas = schemaAt(file.row().lifetime().begin()) + "-" + schemaToWrite(file, merged);
    String group = (merged ? "merge/" : "rewrite/") + schemas;
    // Merged with others, a file that is about full would end far above the target size.
    return merged && rewritesAll && !ordersRows && file.row().sizeBytes() >= targetBytes / 2
        ? group + "/" + file.id()
        : group;
  }

  /**
   * The first snapshot of the schema in which a file's rows are written anew. DuckDB 2.0 merges
   * across added columns, so a file's last rows may have more columns than its first.
   */
  private long schemaOf(LiveFile file) {
    return schemaAt(file.row().lastSnapshot());
  }

  /**
   * The snapshot before which a merge of this file's group must not begin, though its rows may.
   *
   * <p>DuckDB 1.5 rewrites a file in the schema of its first snapshot, and drops any other column.
   * So files of two schemas are merged only once the merged file can begin in the later one.
   */
  long earliestBegin(LiveFile file) {
    return schemaAt(file.row().lifetime().begin());
  }

  private long schemaAt(long snapshot) {
    return Math.max(schemaHorizon, state.definition().schemaStart(snapshot));
  }

  private boolean canMerge(LiveFile file) {
    return merges
        && state.mergeWindow().includes(file.row())
        && (!file.hasDeletes() || (rewrites && !file.hasEndedDeleteFiles()));
  }

  /** A rewrite ends its files below the target size, where a merge would double them again. */
  private boolean wasCutAtTargetSize(LiveFile file) {
    DataFileRow row = file.row();
    boolean rewritten = row.rowIdStart() == null && row.lastSnapshot() == row.lifetime().begin();
    double liveShare = 1 - (double) file.deletedRows() / row.rowCount();
    return rewritten
        && row.sizeBytes() < targetBytes
        && row.sizeBytes() * liveShare >= targetBytes / 2.0;
  }
}

package io.laketender.core.table;

import io.laketender.core.Maintenance;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.format.FileFormat;
import io.laketender.core.option.Options;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.plan.RewriteTask;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * One history of versions, which spans one or more tables. Every call sees the newest version.
 *
 * <p>A store that also has config, indexes or checkable files implements {@link Configurable},
 * {@link Indexable} or {@link Verifiable} beside this.
 */
public interface ManifestStore extends AutoCloseable {
  /** The name for messages and reports. It shows no credential. */
  String name();

  /** The tables that a run with these options works on. */
  List<String> tables(Options options);

  /** Throws unless these options lead to the tables' files. Config is never held up by this. */
  default void checkFilesLocatable(Options options) {}

  /**
   * A table as it is now, with {@code options} applied over its stored config.
   *
   * @throws UnsupportedTableException if the table cannot be rewritten safely at all
   */
  Snapshot snapshot(String table, Options options);

  /**
   * Announces a series of reads, between which a store that is costly to open may stay open. They
   * still see the newest version.
   */
  default void beginPlanning() {}

  /** Ends that series, if there is one: file work follows, or the call returns. Never throws. */
  default void endPlanning() {}

  /** Rewrites the tasks of this store's snapshots. */
  FileFormat fileFormat();

  /**
   * Commits results of one table atomically and in order, leaving out those that conflict with a
   * later version. A result that a retained version already names counts as committed, so calling
   * again settles an unknown outcome. An exception means that this call committed nothing.
   *
   * @return one outcome for each result
   */
  List<CommitOutcome> commit(List<RewriteResult> results, Options options);

  /**
   * The same, for a store whose commit begins with long work. It runs {@code checkpoint} now and
   * then, but only while it has certainly committed no result, and passes on what that throws. The
   * default never runs it, so a cancellation waits for the commit.
   */
  default List<CommitOutcome> commit(
      List<RewriteResult> results, Options options, Runnable checkpoint) {
    return commit(results, options);
  }

  /**
   * Throws if a compaction with these options could not commit. It is asked before any work starts,
   * in a dry run too, and a refusal also stops the cleanup of an {@code optimize}.
   */
  default void checkCompactable(Options options) {}

  /** Throws if a task that comes from elsewhere was planned for another history. */
  default void checkOwns(RewriteTask task) {}

  /** The compactions, each given by its options, that {@code optimize} runs before its own. */
  default List<Options> preparations(Options options) {
    return List.of();
  }

  /** The versions that one {@link #commit} adds, for forecasts. */
  default int versionsPerCommit() {
    return 1;
  }

  /**
   * Whether a cleanup with these options may delete the files that a commit has just replaced, even
   * though the version before that commit stays. If so, rows are compared before the commit.
   */
  default boolean deletesReplacedFilesAtOnce(Options options) {
    return false;
  }

  /** The cleanup, if any, that the stored config asks for now that these commits are made. */
  default Optional<Options> autoCleanup(Set<Long> committedVersions, Options options) {
    return Optional.empty();
  }

  /** The cleanups of dependent branches that run before this one, each under its report's name. */
  default Map<String, Options> cleanupsBefore(Options options) {
    return Map.of();
  }

  /**
   * Loads the versions for one cleanup.
   *
   * @param now the moment to measure ages from, which is not always the clock's
   */
  History history(Options options, Instant now);

  /**
   * The calls that only this format has, running on {@code maintenance}; empty for another type.
   */
  default <T> Optional<T> formatCalls(Class<T> type, Maintenance maintenance) {
    return Optional.empty();
  }

  @Override
  default void close() {}
}

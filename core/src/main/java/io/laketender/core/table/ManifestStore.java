package io.laketender.core.table;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.LaketenderException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.format.FileFormat;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.plan.RewriteTask;
import java.time.Instant;
import java.util.List;

/**
 * One history of versions, which spans one or more tables. Versions have rising numbers, and every
 * call sees the newest. It may be called from several threads, and reports what a user can act on
 * as a {@link LaketenderException}. {@code ManifestStoreContract} in {@code laketender-testkit}
 * tests all of this.
 *
 * <p>The executor plans on a {@link Snapshot}, has the {@link FileFormat} write new files, calls
 * {@link #commit}, and cleans up through a {@link History}. What only some formats have is a side
 * interface, implemented beside this one: {@link Configurable}, {@link Indexable}, {@link
 * Verifiable}, {@link Recoverable}, {@link Restorable}, {@link AutoCleaning}, {@link Inlining},
 * {@link Preconditions}, {@link KeptOpen} and {@link FormatCalls}. A call that needs a missing one
 * fails with an {@link UnsupportedTableException}; {@code inspect}, {@code compact}, {@code
 * cleanup} and {@code optimize} need none.
 */
public interface ManifestStore extends AutoCloseable {
  /** The full location, for messages, reports and events. It shows no credential. */
  String name();

  /**
   * The names of the tables that a run with these options works on. With {@link
   * CommonOptions#TABLE} that is the one table, or none if it is not in this history.
   *
   * @throws InvalidOptionException if the options contradict each other. The only history of its
   *     target may also refuse an unknown table so, in order to name those that it has
   */
  List<String> tables(Options options);

  /**
   * A table as it is now, with {@code options} applied over its stored config.
   *
   * @throws UnsupportedTableException if the table cannot be rewritten safely at all
   */
  Snapshot snapshot(String table, Options options);

  /** Rewrites the tasks of this history's snapshots. */
  FileFormat fileFormat();

  /** Throws a {@link LaketenderException} if a task was planned on another history. */
  void checkOwns(RewriteTask task, Options options);

  /**
   * Commits results of one table as one version, in which each result's new fragments replace its
   * task's sources. A result conflicts, and is left out, if a source has changed or gone since the
   * plan. One that a retained version already names counts as committed, so calling again settles
   * an unknown outcome. No two of the results share a source.
   *
   * <p>If another writer takes the next version first, try again on top of it. That writer may be
   * this very call, since the store repeats a put whose reply was lost.
   *
   * <p><b>A {@link LaketenderException} means that this call committed nothing, and can have the
   * new files deleted.</b> A result of another history is refused so. Once the commit has been
   * sent, a failure, the store's included, must become {@link CommitOutcome.Unknown} instead.
   *
   * @param checkpoint to be run now and then during long work or waits, but only while certainly no
   *     result is committed. It throws if the run is cancelled, and that must be passed on.
   * @return one outcome for each result, in their order
   */
  List<CommitOutcome> commit(List<RewriteResult> results, Options options, Runnable checkpoint);

  /**
   * Whether a cleanup with these options may delete the files that a commit has just replaced, even
   * though the version before that commit stays. If so, rows are compared before the commit. It is
   * false wherever a version keeps its own files until it expires.
   */
  boolean deletesReplacedFilesAtOnce(Options options);

  /**
   * Loads the versions for one cleanup.
   *
   * @param now the moment to measure ages from, which is not always the clock's
   */
  History history(Options options, Instant now);

  /** Lets go of any connection. The default has none. */
  @Override
  default void close() {}
}

package io.laketender.core;

import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.report.BackupReport;
import io.laketender.core.report.CleanupReport;
import io.laketender.core.report.CompactionPlan;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.report.ConfigReport;
import io.laketender.core.report.HistoryReport;
import io.laketender.core.report.IndexReport;
import io.laketender.core.report.InspectionReport;
import io.laketender.core.report.OptimizationReport;
import io.laketender.core.report.PurgeReport;
import io.laketender.core.report.RepairReport;
import io.laketender.core.report.Report;
import io.laketender.core.report.RestoreReport;
import io.laketender.core.report.VerificationReport;
import io.laketender.core.storage.Location;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;

/**
 * An opened target: a Lance dataset, a folder of them, or a DuckLake. Only Laketender implements
 * this, and later releases may add calls.
 *
 * <p><b>Check every {@link Report}</b>: a table that fails does not stop the others, so its failure
 * is reported and not thrown. Bad options throw {@link InvalidOptionException} before anything
 * changes. Interrupting the calling thread cancels a run: it removes its uncommitted output and
 * throws {@link CancellationException}.
 *
 * <p>Only {@link #cleanup(Options) cleanup}, {@link #purge purge} and {@link #optimize(Options)
 * optimize} delete history, unless a Lance table's own config asks for a cleanup after commits.
 * With {@link CommonOptions#DRY_RUN} a call reports what it would do and changes nothing.
 */
public interface Maintenance extends AutoCloseable {
  /**
   * Reads each table's health from metadata alone, and what {@link #optimize(Options) optimize}
   * would do.
   */
  InspectionReport inspect(Options options);

  /** As {@link #inspect(Options)}, with no option set. */
  default InspectionReport inspect() {
    return inspect(Options.none());
  }

  /** Merges small files and drops deleted rows. Old versions keep the old files. */
  CompactionReport compact(Options options);

  /** As {@link #compact(Options)}, with no option set. */
  default CompactionReport compact() {
    return compact(Options.none());
  }

  /** Brings indexes up to date: catches up with deferred remaps, and indexes new rows. */
  IndexReport index(Options options);

  /** As {@link #index(Options)}, with no option set. */
  default IndexReport index() {
    return index(Options.none());
  }

  /**
   * Expires old versions and deletes the files that nothing retained reaches. <b>This cannot be
   * undone.</b> With no retention given or stored, Lance keeps 7 days of versions and a DuckLake
   * keeps them all. Tags and branches hold their versions.
   */
  CleanupReport cleanup(Options options);

  /** As {@link #cleanup(Options)}, with no option set. */
  default CleanupReport cleanup() {
    return cleanup(Options.none());
  }

  /**
   * Compacts, updates indexes, then <b>deletes history</b> as {@link #cleanup(Options) cleanup}
   * does. Takes the options of all three.
   */
  OptimizationReport optimize(Options options);

  /** As {@link #optimize(Options)}, with no option set. */
  default OptimizationReport optimize() {
    return optimize(Options.none());
  }

  /**
   * Erases every row that has been deleted: rewrites the files that hold one, rebuilds the indexes,
   * <b>expires all history</b> and deletes its files. Whatever still holds such a row is a failure.
   * It takes {@link CommonOptions#GRACE}, and the options of {@link #optimize(Options) optimize}.
   */
  PurgeReport purge(Options options);

  /** Checks that every file that a retained version reaches is there and sound. */
  VerificationReport verify(Options options);

  /** As {@link #verify(Options)}, with no option set. */
  default VerificationReport verify() {
    return verify(Options.none());
  }

  /**
   * Copies the target to a folder in any store, while writers go on. The folder must be empty, or
   * hold a backup of this target, in which case only what is new is copied. The copy has the latest
   * version or, with {@link CommonOptions#ALL_VERSIONS}, all that are retained.
   *
   * @throws LaketenderException if the destination does not suit a folder of tables
   */
  BackupReport backup(Location destination, Options options);

  /**
   * Puts back the files that {@link #verify(Options) verify} finds missing or damaged, from a
   * backup whose copies are checked first. No sound file is written to.
   *
   * @throws LaketenderException if there is nothing at {@code backup}
   */
  RepairReport repair(Location backup, Options options);

  /**
   * Commits a version without the missing or damaged files of the latest one, for when no backup
   * has them. <b>Their rows leave the table</b>, and the report says which.
   */
  RepairReport dropDamaged(Options options);

  /** Lists the retained versions, with what each did. */
  HistoryReport history(Options options);

  /**
   * Makes the contents of a retained version the latest, in a new commit, so that nothing is lost.
   * The target must be one table, or {@link CommonOptions#TABLE} must name one.
   *
   * @throws LaketenderException if a file of that version is missing, or the restore fails
   */
  RestoreReport restore(long version, Options options);

  /** Reads the config that is stored with each table or lake. */
  ConfigReport config(Options options);

  /** As {@link #config(Options)}, with no option set. */
  default ConfigReport config() {
    return config(Options.none());
  }

  /**
   * Sets and removes keys of the stored config, and returns the config afterwards. In a Lance table
   * that is a commit, which may set off the <b>cleanup</b> that the new config asks for.
   *
   * @throws InvalidOptionException before anything changes, if a value is bad
   */
  ConfigReport updateConfig(Map<String, String> set, Set<String> unset, Options options);

  /**
   * The first of the three steps of {@link #compact(Options) compact}: chooses the tasks, and
   * changes nothing.
   */
  CompactionPlan plan(Options options);

  /**
   * The second step: writes and checks the new files of one task, in any process.
   *
   * @throws LaketenderException if that fails, having removed what it wrote
   */
  RewriteResult execute(RewriteTask task, Options options);

  /**
   * The third step: commits any of a plan's results, in any order. Repeating it is harmless. A
   * result that is old enough for a cleanup to have taken its files (7 days; 2 in a DuckLake) is
   * refused. One that conflicts is skipped, and its files stay until they are that old.
   */
  CompactionReport commit(List<RewriteResult> results, Options options);

  /**
   * The calls that only this target's format has.
   *
   * @throws InvalidOptionException if the target is of another format
   */
  <T> T as(Class<T> formatCalls);

  /** Lets go of the target before whatever opened it is closed. */
  @Override
  void close();
}

package io.laketender.core;

import io.laketender.core.option.Options;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.report.CleanupReport;
import io.laketender.core.report.CompactionPlan;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.report.ConfigReport;
import io.laketender.core.report.IndexReport;
import io.laketender.core.report.InspectionReport;
import io.laketender.core.report.OptimizationReport;
import io.laketender.core.report.VerificationReport;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;

/**
 * An opened target: a Lance dataset, a folder of them, or a DuckLake.
 *
 * <p>A table that fails does not stop the others, so a failure is part of each report. Bad options
 * throw {@link InvalidOptionException} before anything changes. Interrupting the calling thread
 * cancels a run: it removes its uncommitted output and throws {@link CancellationException}.
 */
public interface Maintenance extends AutoCloseable {
  /** Reads each table's health from metadata alone, and what {@link #optimize} would do. */
  InspectionReport inspect(Options options);

  default InspectionReport inspect() {
    return inspect(Options.none());
  }

  /** Merges small files and drops deleted rows. Old versions keep the old files. */
  CompactionReport compact(Options options);

  /** Brings indexes up to date: catches up with deferred remaps, and indexes new rows. */
  IndexReport index(Options options);

  /** Expires old versions and deletes the files that nothing retained reaches. */
  CleanupReport cleanup(Options options);

  /** Compacts, updates indexes, then cleans up. Takes the options of all three. */
  OptimizationReport optimize(Options options);

  /** Checks that every file that a retained version reaches is there and sound. */
  VerificationReport verify(Options options);

  /** Reads the config that is stored with each table or lake. */
  ConfigReport config(Options options);

  /**
   * Sets and removes keys of the stored config, and returns the config afterwards.
   *
   * @throws InvalidOptionException before anything changes, if a value is bad
   */
  ConfigReport updateConfig(Map<String, String> set, Set<String> unset, Options options);

  /** The first of the three steps of {@link #compact}: chooses the tasks, and changes nothing. */
  CompactionPlan plan(Options options);

  /**
   * The second step: writes and checks the new files of one task, in any process.
   *
   * @throws LaketenderException if that fails, having removed what it wrote
   */
  RewriteResult execute(RewriteTask task, Options options);

  /** The third step: commits any of a plan's results, in any order. Repeating it is harmless. */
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

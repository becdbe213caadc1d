package io.laketender.core;

import io.laketender.core.option.Options;
import io.laketender.core.report.CleanupReport;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.report.InspectionReport;
import io.laketender.core.report.OptimizationReport;

/**
 * An opened target: a Lance dataset, a folder of them, or a DuckLake.
 *
 * <p>A table that fails does not stop the others, so a failure is part of each report. Bad options
 * throw {@link InvalidOptionException} before anything changes. Interrupting the calling thread
 * cancels a run and removes its uncommitted output.
 */
public interface Maintenance {
  /** Reads the health of each table from metadata alone. */
  InspectionReport inspect();

  /** Merges small files and drops deleted rows. Old versions keep the old files. */
  CompactionReport compact(Options options);

  /** Expires old versions and deletes the files that nothing retained reaches. */
  CleanupReport cleanup(Options options);

  /** Compacts, then cleans up. Takes the options of both. */
  OptimizationReport optimize(Options options);

  /**
   * The calls that only this target's format has.
   *
   * @throws InvalidOptionException if the target is of another format
   */
  <T> T as(Class<T> formatCalls);
}

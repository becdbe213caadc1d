package io.laketender.core.table;

import io.laketender.core.format.RewriteContext;
import io.laketender.core.option.Options;
import io.laketender.core.report.HistoryReport;
import io.laketender.core.storage.Location;
import java.util.List;

/** A {@link ManifestStore} that can tell of its versions, and go back to one. */
public interface Restorable {
  /**
   * The retained versions, oldest first, with the figures of the tables that the options choose.
   */
  List<HistoryReport.Entry> log(Options options, RewriteContext context);

  /**
   * Reads what it takes to make a table's latest contents those of a version. Changes nothing.
   *
   * @throws io.laketender.core.LaketenderException if that version is not retained, or cannot be
   *     restored
   */
  Restore planRestore(String table, long version, Options options, RewriteContext context);

  /** One try at a restore. */
  interface Restore {
    long rowsBefore();

    long rowsAfter();

    /** Whether the table is known to have those contents now. */
    boolean changesNothing();

    /** The files of that version which must be there. */
    List<Location> files();

    /**
     * Writes any new file through the context, and commits. An exception means that nothing was
     * committed. After a conflict the executor removes the new files, and plans again.
     */
    CommitOutcome commit(RewriteContext context);
  }
}

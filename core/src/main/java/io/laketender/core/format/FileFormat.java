package io.laketender.core.format;

import io.laketender.core.LaketenderException;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.storage.Location;

/** Rewrites and checks data files. Thread-safe; all I/O goes through the context's store. */
public interface FileFormat {
  /** A short name, by which a cluster's worker finds the file format of a task. */
  String name();

  /**
   * Writes the task's live rows, in their order or the one that the table is to have, into new and
   * complete files. A task may run more than once, so each call picks new names, with the
   * {@linkplain RewriteContext#fileMark mark} before the extension. It reports every row to {@link
   * RewriteContext#advance}. A task may have no live row, and its result then needs no fragment.
   */
  RewriteResult rewrite(RewriteTask task, RewriteContext context);

  /**
   * Whether a task reads from the open table what no plan may hold, such as encryption keys. It
   * then runs in the process that has the table open, and never on a cluster. Does no I/O.
   */
  default boolean needsOpenTable(RewriteTask task) {
    return false;
  }

  /** The folder below which {@link #rewrite} puts all files of this task. Does no I/O. */
  Location outputFolder(RewriteTask task);

  /**
   * Reads back as much of the new files as shows that they are whole, such as their footers.
   *
   * @throws LaketenderException if one is cut short, or a column has other than the rows it should
   */
  void check(RewriteResult result, RewriteContext context);

  /**
   * A digest of the task's live rows, whatever their encoding and file boundaries. It ties each row
   * to what identifies it: its position, or its id in a format that may reorder rows.
   */
  String fingerprintSources(RewriteTask task, RewriteContext context);

  /** The digest of the rows written, which equals that of the sources if the rewrite is right. */
  String fingerprintOutput(RewriteResult result, RewriteContext context);
}

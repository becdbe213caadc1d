package io.laketender.core.format;

import io.laketender.core.storage.ObjectStore;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;

/**
 * What the executor lends to one task. Only Laketender implements this, and later releases may add
 * methods.
 */
public interface RewriteContext {
  /** The store to use. Files created through it are removed if the task fails or conflicts. */
  ObjectStore store();

  /**
   * Runs jobs on this thread and any idle workers. Waits for all that started, then throws the
   * first failure.
   */
  void inParallel(List<Runnable> jobs);

  /** For reading ahead; its threads may block. */
  Executor io();

  /** The bytes that this task's buffers may take. */
  long memoryLimit();

  /** Where scratch files go. Whoever makes one removes it. */
  Path temporaryFolder();

  /**
   * Text that ends the stem of each new file's name, by which the files of a lost attempt are
   * found. It is empty unless the task runs on a cluster.
   */
  default String fileMark() {
    return "";
  }

  /** Reports more live rows as done. Throws {@link CancellationException} if the run is to stop. */
  void advance(long rows);
}

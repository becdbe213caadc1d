package io.laketender.core.format;

import io.laketender.core.concurrent.Workers;
import io.laketender.core.storage.ObjectStore;
import java.nio.file.Path;
import java.util.concurrent.CancellationException;

/**
 * What the executor lends to one task. Only Laketender implements this, and later releases may add
 * methods.
 */
public interface RewriteContext {
  /** The store to use. Files created through it are removed if the task fails or conflicts. */
  ObjectStore store();

  /** For work that needs a processor. All tasks of a run share {@code num_threads} of them. */
  Workers workers();

  /** For reads that should overlap; its threads may block. */
  Workers io();

  /** This task's share of the {@link #workers}, for an engine that has threads of its own. */
  default int threads() {
    return 1;
  }

  /** The bytes that this task's buffers may take. */
  long memoryLimit();

  /**
   * The bytes that an engine outside the heap may take instead, to sort. It is more than {@link
   * #memoryLimit} only if the user has set no limit.
   */
  default long sortMemory() {
    return memoryLimit();
  }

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

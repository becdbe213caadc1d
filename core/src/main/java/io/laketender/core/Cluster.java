package io.laketender.core;

import io.laketender.core.storage.StoreFactory;
import java.util.List;
import java.util.concurrent.CancellationException;

/**
 * Runs the second of a compaction's three steps in other processes, while planning and commits stay
 * in this one. It only moves bytes: a worker passes each assignment to {@code
 * Laketender.runClusterTask} and sends the answer back.
 *
 * <p>An assignment may be tried any number of times, even side by side. One answer is committed,
 * and the files of all other attempts are removed once the job is closed.
 */
@FunctionalInterface
public interface Cluster {
  /** Starts the assignments, preferably in order, and returns without waiting for them. */
  Job start(Work work);

  /**
   * The tasks of one table.
   *
   * @param assignments they hold neither the target nor any credential
   * @param storage this process's own; its secrets must not be sent
   * @param memoryLimit this process's own, in bytes
   */
  record Work(
      String table, List<byte[]> assignments, StoreFactory.Settings storage, long memoryLimit) {
    public Work {
      assignments = List.copyOf(assignments);
    }
  }

  /** Assignments that are under way. Used by one thread. */
  interface Job extends AutoCloseable {
    /**
     * Waits for an answer to the assignment at this index. It is asked once for each, in order.
     *
     * @throws LaketenderException if the cluster has given up on it
     * @throws CancellationException if this thread is interrupted, which it stays marked as
     */
    byte[] await(int index);

    /** Stops every attempt, and waits for them as far as it can, so that none writes afterwards. */
    @Override
    void close();
  }
}

package io.laketender.executor.internal.runtime;

import io.laketender.core.concurrent.Workers;
import io.laketender.core.format.RewriteContext;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import java.nio.file.Path;
import java.util.function.LongConsumer;

/** What a {@link TaskPool} lends to one job. */
public record TaskContext(
    ObjectStore store,
    Workers workers,
    Workers io,
    int threads,
    long memoryLimit,
    Path temporaryFolder,
    LongConsumer progress,
    String fileMark)
    implements RewriteContext {

  @Override
  public void advance(long rows) {
    progress.accept(rows);
  }

  /** The context for each of two readers that run side by side. */
  public TaskContext halved() {
    return new TaskContext(
        store,
        workers,
        io,
        Math.max(1, threads / 2),
        memoryLimit / 2,
        temporaryFolder,
        progress,
        fileMark);
  }

  /** The context of a task that writes to this folder. Only an upload gathers what is written. */
  public TaskContext writingTo(Location folder) {
    long left = folder.isLocal() ? memoryLimit : memoryLimit - uploadShareOf(memoryLimit);
    return new TaskContext(store, workers, io, threads, left, temporaryFolder, progress, fileMark);
  }

  static long uploadShareOf(long memory) {
    return memory / 4;
  }

  public TaskContext marking(String mark) {
    return new TaskContext(
        store, workers, io, threads, memoryLimit, temporaryFolder, progress, mark);
  }
}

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
    Memory memory,
    Path temporaryFolder,
    LongConsumer progress,
    String fileMark)
    implements RewriteContext {

  @Override
  public void advance(long rows) {
    progress.accept(rows);
  }

  @Override
  public long memoryLimit() {
    return memory.forBuffers();
  }

  @Override
  public long sortMemory() {
    return memory.forSorting();
  }

  /** The context for each of two readers that run side by side. */
  public TaskContext halved() {
    return new TaskContext(
        store,
        workers,
        io,
        Math.max(1, threads / 2),
        memory.sharedBy(2),
        temporaryFolder,
        progress,
        fileMark);
  }

  /** The context of a task that writes to this folder. Only an upload gathers what is written. */
  public TaskContext writingTo(Location folder) {
    long upload = folder.isLocal() ? 0 : uploadShareOf(memoryLimit());
    Memory left = new Memory(memoryLimit() - upload, sortMemory() - upload);
    return new TaskContext(store, workers, io, threads, left, temporaryFolder, progress, fileMark);
  }

  static long uploadShareOf(long memory) {
    return memory / 4;
  }

  public TaskContext marking(String mark) {
    return new TaskContext(store, workers, io, threads, memory, temporaryFolder, progress, mark);
  }
}

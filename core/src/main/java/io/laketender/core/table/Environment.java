package io.laketender.core.table;

import io.laketender.core.concurrent.Workers;
import io.laketender.core.storage.CommitStores;
import io.laketender.core.storage.ObjectStore;
import java.nio.file.Path;
import java.time.Clock;

/**
 * What an adapter may use of the outside world.
 *
 * @param store serves every scheme, with retries and the shared limit on deletes
 * @param io for reads and other jobs that should overlap; its threads may block
 * @param memoryLimit bytes that buffers may take, in all
 */
public record Environment(
    ObjectStore store,
    Clock clock,
    Workers io,
    Path temporaryFolder,
    long memoryLimit,
    RunMonitor monitor,
    CommitStores commitStores) {
  /** An environment outside any run, as in an adapter's tests. */
  public Environment(
      ObjectStore store, Clock clock, Workers io, Path temporaryFolder, long memoryLimit) {
    this(store, clock, io, temporaryFolder, memoryLimit, RunMonitor.NONE, CommitStores.NONE);
  }

  /** The same world, with storage seen through another store. */
  public Environment withStore(ObjectStore view) {
    return new Environment(view, clock, io, temporaryFolder, memoryLimit, monitor, commitStores);
  }
}

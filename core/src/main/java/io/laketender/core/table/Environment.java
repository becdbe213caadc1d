package io.laketender.core.table;

import io.laketender.core.storage.ObjectStore;
import java.nio.file.Path;
import java.time.Clock;
import java.util.concurrent.Executor;

/**
 * What an adapter may use of the outside world.
 *
 * @param store serves every scheme, with retries and the shared limit on deletes
 * @param io for reads that should overlap; its threads may block
 * @param memoryLimit bytes that buffers may take, in all
 */
public record Environment(
    ObjectStore store, Clock clock, Executor io, Path temporaryFolder, long memoryLimit) {}

package io.laketender.executor.internal.runtime;

import io.laketender.core.Cluster;
import io.laketender.core.event.RunListener;
import io.laketender.core.storage.DeleteLimiter;
import io.laketender.executor.internal.concurrent.Ticker;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Optional;

/** How one {@code Laketender} was configured. */
public record Settings(
    Memory memory,
    Path temporaryFolder,
    DeleteLimiter deleteLimiter,
    RunListener listener,
    Clock clock,
    Ticker ticker,
    Optional<Cluster> cluster) {
  public long memoryLimit() {
    return memory.forBuffers();
  }
}

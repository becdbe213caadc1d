package io.laketender.executor.internal.runtime;

import io.laketender.core.Cluster;
import io.laketender.core.ProgressListener;
import io.laketender.core.storage.StoreFactory;
import io.laketender.executor.internal.concurrent.Ticker;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Optional;

/** How one {@code Laketender} was configured. */
public record Settings(
    StoreFactory.Settings storage,
    long memoryLimit,
    Path temporaryFolder,
    long deletesPerSecond,
    ProgressListener listener,
    Clock clock,
    Ticker ticker,
    Optional<Cluster> cluster) {}

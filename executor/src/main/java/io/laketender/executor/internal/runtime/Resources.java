package io.laketender.executor.internal.runtime;

import io.laketender.core.concurrent.Workers;
import io.laketender.core.storage.StoreFactory;
import io.laketender.core.table.Environment;
import io.laketender.executor.internal.concurrent.Backoff;
import io.laketender.executor.internal.event.Events;
import io.laketender.executor.internal.storage.RoutingStore;
import java.time.Instant;

/** What the runs on one target work with. */
public record Resources(
    RoutingStore store,
    StoreFactory.Settings storage,
    Workers io,
    Events events,
    Settings settings,
    Allowance allowance) {
  public Resources within(Allowance limits) {
    return new Resources(store, storage, io, events, settings, limits);
  }

  public Environment environment() {
    return new Environment(
        store,
        settings.clock(),
        io,
        settings.temporaryFolder(),
        settings.memoryLimit(),
        events,
        store::commitStore);
  }

  /** An empty list of failures, whose additions the listeners hear of. */
  public Failures newFailures() {
    return new Failures(events::failed);
  }

  public Backoff backoff() {
    return new Backoff(settings.ticker());
  }

  public Instant now() {
    return settings.clock().instant();
  }
}

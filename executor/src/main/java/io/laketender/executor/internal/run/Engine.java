package io.laketender.executor.internal.run;

import io.laketender.core.Maintenance;
import io.laketender.core.concurrent.ThreadPool;
import io.laketender.core.concurrent.Workers;
import io.laketender.core.table.TableFormat;
import io.laketender.executor.internal.concurrent.Backoff;
import io.laketender.executor.internal.event.Events;
import io.laketender.executor.internal.runtime.Allowance;
import io.laketender.executor.internal.runtime.Resources;
import io.laketender.executor.internal.runtime.Settings;
import io.laketender.executor.internal.storage.DeleteThrottle;
import io.laketender.executor.internal.storage.RoutingStore;
import io.laketender.executor.internal.storage.StoreRegistry;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Opens targets, and owns what they share: the stores and the I/O threads. */
public final class Engine implements AutoCloseable {
  private static final int IO_THREADS = 32;

  private final Formats formats;
  private final StoreRegistry stores;
  private final Settings settings;
  private final ThreadPool io = new ThreadPool("laketender-io", IO_THREADS);
  private final Set<Maintenance> opened = ConcurrentHashMap.newKeySet();
  private final CallGate gate = new CallGate("this Laketender", this::release);

  public Engine(List<TableFormat> formats, StoreRegistry stores, Settings settings) {
    this.formats = new Formats(formats);
    this.stores = stores;
    this.settings = settings;
  }

  public Formats formats() {
    return formats;
  }

  public Settings settings() {
    return settings;
  }

  /** Runs a call, which {@link #close} cancels and waits for. */
  public <T> T call(Supplier<T> call) {
    return gate.pass(call);
  }

  /** Resources on the shared stores. */
  public Resources newResources() {
    gate.requireOpen();
    return newResources(stores, unwatched());
  }

  public Maintenance open(String location, Map<String, String> storageOptions) {
    return call(
        () -> {
          Target target = open(location, storageOptions, unwatched());
          Maintenance maintenance = new TargetMaintenance(target, gate, opened::remove);
          opened.add(maintenance);
          return maintenance;
        });
  }

  public Target open(String location, Map<String, String> storageOptions, Events events) {
    TableFormat format = formats.of(location);
    Optional<StoreRegistry> own =
        storageOptions.isEmpty() ? Optional.empty() : Optional.of(stores.with(storageOptions));
    Runnable closeStores = () -> own.ifPresent(StoreRegistry::close);
    Resources resources = newResources(own.orElse(stores), events);
    try {
      return new Target(
          format, format.open(location, resources.environment()), resources, closeStores);
    } catch (RuntimeException | Error e) {
      closeStores.run();
      throw e;
    }
  }

  @Override
  public void close() {
    gate.close();
  }

  private Events unwatched() {
    return new Events(settings.listener(), () -> {});
  }

  private Resources newResources(StoreRegistry registry, Events events) {
    Workers workers = events.carriedBy(io);
    DeleteThrottle throttle = new DeleteThrottle(settings.deleteLimiter(), settings.ticker());
    RoutingStore store =
        new RoutingStore(registry, throttle, new Backoff(settings.ticker()), workers, events);
    return new Resources(
        store, registry.settings(), workers, events, settings, Allowance.UNLIMITED);
  }

  private void release() {
    try (stores;
        io) {
      List.copyOf(opened).forEach(Maintenance::close);
    }
  }
}

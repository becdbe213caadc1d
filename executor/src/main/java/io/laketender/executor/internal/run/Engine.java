package io.laketender.executor.internal.run;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.Maintenance;
import io.laketender.core.concurrent.ThreadPool;
import io.laketender.core.table.TableFormat;
import io.laketender.executor.internal.concurrent.Backoff;
import io.laketender.executor.internal.concurrent.RateLimiter;
import io.laketender.executor.internal.runtime.Resources;
import io.laketender.executor.internal.runtime.Settings;
import io.laketender.executor.internal.storage.DeleteThrottle;
import io.laketender.executor.internal.storage.RoutingStore;
import io.laketender.executor.internal.storage.StoreRegistry;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Opens targets, and owns what they share: the stores, the I/O threads and the limit on deletes.
 */
public final class Engine implements AutoCloseable {
  private static final int IO_THREADS = 32;

  private final List<TableFormat> formats;
  private final StoreRegistry stores;
  private final Settings settings;
  private final RateLimiter deletes;
  private final ThreadPool io = new ThreadPool("laketender-io", IO_THREADS);
  private final Set<Maintenance> opened = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;

  /** Of the {@code formats}, the first that accepts a target serves it. */
  public Engine(List<TableFormat> formats, StoreRegistry stores, Settings settings) {
    this.formats = List.copyOf(formats);
    this.stores = stores;
    this.settings = settings;
    this.deletes = new RateLimiter(settings.deletesPerSecond(), settings.ticker());
  }

  public List<TableFormat> formats() {
    return formats;
  }

  public Settings settings() {
    return settings;
  }

  public Resources newResources() {
    if (closed) {
      throw new IllegalStateException("this Laketender is closed");
    }
    DeleteThrottle throttle = new DeleteThrottle(deletes, settings.ticker());
    return new Resources(
        new RoutingStore(stores, throttle, new Backoff(settings.ticker()), io), io, settings);
  }

  public Maintenance open(String location) {
    Resources resources = newResources();
    Maintenance maintenance =
        new TargetMaintenance(open(location, resources), resources, opened::remove);
    opened.add(maintenance);
    return maintenance;
  }

  public Target open(String location, Resources resources) {
    TableFormat format = formatOf(location);
    return new Target(format, format.open(location, resources.environment()));
  }

  // The target is left out of the message: with no format to read it, its secrets cannot be told.
  public TableFormat formatOf(String location) {
    return formats.stream()
        .filter(format -> format.accepts(location))
        .findFirst()
        .orElseThrow(
            () ->
                new InvalidOptionException(
                    ("the target is of none of the formats %s; check its spelling, or add"
                            + " io.laketender:laketender-table-lance or"
                            + " io.laketender:laketender-table-ducklake to the class path")
                        .formatted(formats.stream().map(TableFormat::name).toList())));
  }

  @Override
  public void close() {
    closed = true;
    try (stores;
        io) {
      List.copyOf(opened).forEach(Maintenance::close);
    }
  }
}

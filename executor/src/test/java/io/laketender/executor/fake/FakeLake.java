package io.laketender.executor.fake;

import io.laketender.core.Cluster;
import io.laketender.core.LaketenderException;
import io.laketender.core.Maintenance;
import io.laketender.core.ProgressListener;
import io.laketender.core.event.RunListener;
import io.laketender.core.format.FileFormat;
import io.laketender.core.option.Option;
import io.laketender.core.storage.StoreFactory;
import io.laketender.core.table.Distributable;
import io.laketender.core.table.Environment;
import io.laketender.core.table.ManifestStore;
import io.laketender.core.table.TableFormat;
import io.laketender.executor.internal.concurrent.RateLimiter;
import io.laketender.executor.internal.run.Engine;
import io.laketender.executor.internal.runtime.Memory;
import io.laketender.executor.internal.runtime.Settings;
import io.laketender.executor.internal.storage.StoreCatalog;
import io.laketender.executor.internal.storage.StoreRegistry;
import io.laketender.testkit.CountingStore;
import io.laketender.testkit.FaultyStore;
import io.laketender.testkit.InMemoryStore;
import io.laketender.testkit.ManualClock;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A folder of fake tables, and an engine over it whose storage and time a test controls. */
public final class FakeLake implements TableFormat, Distributable, AfterEachCallback {
  public static final String TARGET = "fake:lake";

  public final ManualClock clock = new ManualClock(Instant.parse("2026-03-01T00:00:00Z"));
  public final FakeTicker ticker = new FakeTicker();
  public final InMemoryStore disk = new InMemoryStore(clock);
  public final FaultyStore faults = new FaultyStore(disk);
  public final CountingStore calls = new CountingStore(faults);
  public final List<ProgressListener.Progress> progress = new CopyOnWriteArrayList<>();
  public long deletesPerSecond = RateLimiter.UNLIMITED;
  public long memoryLimit = 256 << 20;
  public Optional<Cluster> cluster = Optional.empty();

  private final List<ManifestStore> tables = new CopyOnWriteArrayList<>();
  private Engine engine;

  public FakeTable table(String name) {
    FakeTable table = new FakeTable(name, disk, clock);
    tables.add(table);
    return table;
  }

  /** Built on first use, so that a test may set the limits first. */
  public Engine engine() {
    if (engine == null) {
      StoreFactory.Settings storage = new StoreFactory.Settings(Map.of(), true);
      engine =
          new Engine(
              List.of(this),
              new StoreRegistry(
                  new StoreCatalog(Map.of("mem", calls), Map.of(), List.of()), storage),
              new Settings(
                  Memory.limitedTo(memoryLimit),
                  Path.of("unused"),
                  new RateLimiter(deletesPerSecond, ticker),
                  RunListener.of(progress::add),
                  clock,
                  ticker,
                  cluster));
    }
    return engine;
  }

  public Maintenance open() {
    return engine().open(TARGET, Map.of());
  }

  @Override
  public List<ManifestStore> open(String target, Environment environment) {
    if (!target.equals(TARGET)) {
      throw new LaketenderException("there is no lake there");
    }
    return List.copyOf(tables);
  }

  /** That of the first table, so a lake on a cluster has only one. */
  @Override
  public FileFormat workerFileFormat() {
    return tables.get(0).fileFormat();
  }

  @Override
  public String name() {
    return "fake";
  }

  @Override
  public boolean accepts(String target) {
    return target.startsWith("fake:");
  }

  @Override
  public List<Option<?>> options() {
    return List.of(FakeTable.TARGET_ROWS, FakeTable.MAX_FRAGMENTS);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    Thread.interrupted();
    if (engine != null) {
      engine.close();
    }
  }
}

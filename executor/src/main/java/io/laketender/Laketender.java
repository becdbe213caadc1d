package io.laketender;

import com.google.inject.Guice;
import com.google.inject.Module;
import com.google.inject.util.Modules;
import io.laketender.core.Cluster;
import io.laketender.core.InvalidOptionException;
import io.laketender.core.LaketenderException;
import io.laketender.core.Maintenance;
import io.laketender.core.ProgressListener;
import io.laketender.core.event.RunListener;
import io.laketender.core.option.Options;
import io.laketender.core.policy.Policy;
import io.laketender.core.storage.CommitStoreFactory;
import io.laketender.core.storage.DeleteLimiter;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.StoreDecorator;
import io.laketender.core.storage.StoreFactory;
import io.laketender.core.table.TableFormat;
import io.laketender.executor.internal.compaction.Assignment;
import io.laketender.executor.internal.concurrent.RateLimiter;
import io.laketender.executor.internal.concurrent.Ticker;
import io.laketender.executor.internal.policy.PolicyFile;
import io.laketender.executor.internal.run.Engine;
import io.laketender.executor.internal.runtime.Memory;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * The entry point. It is thread-safe, and meant to be built once and kept.
 *
 * <pre>{@code
 * try (Laketender tender = Laketender.builder().build();
 *     Maintenance events = tender.open("s3://bucket/events.lance")) {
 *   events.optimize().requireSuccess();
 * }
 * }</pre>
 */
public final class Laketender implements AutoCloseable {
  private final Engine engine;

  Laketender(Engine engine) {
    this.engine = engine;
  }

  public static Builder builder() {
    return new Builder();
  }

  /**
   * Opens a target: a path, a URI, or what follows ATTACH for a DuckLake. Close it when done;
   * closing this instance does so too.
   *
   * @throws LaketenderException if there is no table of a known format there
   */
  public Maintenance open(String target) {
    return open(target, Map.of());
  }

  /**
   * Opens a target on stores of its own, such as with one tenant's credentials. They are closed
   * with it.
   *
   * @param storageOptions these go over the builder's, key by key. If they hold any credential,
   *     none of the builder's credentials is used
   */
  public Maintenance open(String target, Map<String, String> storageOptions) {
    return engine.open(target, storageOptions);
  }

  /**
   * A watcher of these targets, which does nothing until it is polled or run.
   *
   * @param options those of {@link Maintenance#optimize(Options)} and {@link Watcher#OPTIONS}
   */
  public Watcher watcher(List<String> targets, Options options) {
    return watcher(targets, options, Map.of());
  }

  /** A watcher that opens its targets as {@link #open(String, Map)} does. */
  public Watcher watcher(
      List<String> targets, Options options, Map<String, String> storageOptions) {
    List<Policy.Target> each =
        targets.stream()
            .map(target -> Policy.Target.at(target).withStorage(storageOptions))
            .toList();
    return fleet(new Policy(Options.none(), each)).watcher(options);
  }

  /** The targets of this policy. Nothing is opened until a call needs it. */
  public Fleet fleet(Policy policy) {
    return new Fleet(engine, () -> policy);
  }

  /**
   * The targets of a policy in YAML. Each call, and each poll of a watcher, reads the file anew.
   */
  public Fleet fleet(Path policyFile) {
    return new Fleet(engine, new PolicyFile(policyFile, engine.formats(), System.getenv())::read);
  }

  /**
   * What a worker of a {@link Cluster} does with an assignment: writes and checks the new files of
   * one task, through this instance's own stores, and returns the answer to send back.
   *
   * @param options only {@code num_threads} is read
   * @throws LaketenderException if that fails; the process that planned the task removes its files
   */
  public byte[] runClusterTask(byte[] assignment, Options options) {
    Assignment task = Assignment.read(assignment);
    return PlanFiles.toBytes(
        engine.call(() -> task.execute(engine.newResources(), formats(), options)));
  }

  /** The table formats that were found or added, each of which lists its options. */
  public List<TableFormat> formats() {
    return engine.formats().all();
  }

  /**
   * Storage of every scheme, with the retries and the limit on deletes that tables get. It knows
   * nothing of tables, so it will overwrite or delete their files if told to.
   */
  public ObjectStore store() {
    return engine.newResources().store();
  }

  /**
   * Cancels the calls that are running and waits for them to tidy up. Then it closes the targets
   * that are still open, and the stores that this instance opened.
   */
  @Override
  public void close() {
    engine.close();
  }

  /** Chooses adapters and limits. With no call at all, it takes the adapters on the class path. */
  public static final class Builder {

    private final Map<String, ObjectStore> stores = new HashMap<>();
    private final Map<String, StoreFactory> factories = new HashMap<>();
    private final Map<String, CommitStoreFactory> commitFactories = new HashMap<>();
    private final List<StoreDecorator> decorators = new ArrayList<>();
    private final List<RunListener> listeners = new ArrayList<>();
    private final List<TableFormat> formats = new ArrayList<>();
    private final List<Module> modules = new ArrayList<>();
    private final Map<String, String> storageOptions = new HashMap<>();
    private boolean discovers = true;
    private boolean fsync = true;
    private Memory memory = Memory.byDefault();
    private Path temporaryFolder = Path.of(System.getProperty("java.io.tmpdir"));
    private Optional<DeleteLimiter> deleteLimiter = Optional.empty();
    private ProgressListener progress = ProgressListener.NONE;
    private Optional<Clock> clock = Optional.empty();
    private Optional<Cluster> cluster = Optional.empty();

    private Builder() {}

    /** Serves a URI scheme with this store, in place of any adapter's. The caller closes it. */
    public Builder store(String scheme, ObjectStore store) {
      stores.put(scheme.toLowerCase(Locale.ROOT), store);
      return this;
    }

    /** Serves a URI scheme with the stores that this opens, one for each set of storage options. */
    public Builder storeFactory(String scheme, StoreFactory factory) {
      factories.put(scheme, factory);
      return this;
    }

    /**
     * Has the Lance tables of a URI scheme claim their versions in a commit store. With a scheme
     * such as {@code s3+pg}, their files are at the scheme before the {@code +}.
     */
    public Builder commitStore(String scheme, CommitStoreFactory factory) {
      commitFactories.put(scheme.toLowerCase(Locale.ROOT), factory);
      return this;
    }

    /** Wraps every store. One that is added later wraps those before it. */
    public Builder storeDecorator(StoreDecorator decorator) {
      decorators.add(decorator);
      return this;
    }

    /** Adds a table format, which is offered each target before the adapters' formats are. */
    public Builder format(TableFormat format) {
      formats.add(format);
      return this;
    }

    /** Adds an adapter's module, in place of one of the same class on the class path. */
    public Builder module(Module module) {
      modules.add(module);
      return this;
    }

    /** Whether to take the adapters on the class path. Default: yes. */
    public Builder discoverAdapters(boolean discovers) {
      this.discovers = discovers;
      return this;
    }

    /** Sets a storage option by Lance's name for it, such as {@code aws_endpoint}. */
    public Builder storageOption(String key, String value) {
      storageOptions.put(key, value);
      return this;
    }

    /** Sets several, as {@link #storageOption} does. */
    public Builder storageOptions(Map<String, String> options) {
      storageOptions.putAll(options);
      return this;
    }

    /**
     * Whether writes to local disk and HDFS must survive a power cut. Default: yes. <b>Without it,
     * a power cut can leave a commit that names incomplete files.</b>
     */
    public Builder fsync(boolean fsync) {
      this.fsync = fsync;
      return this;
    }

    /**
     * The bytes that one call's buffers may take; calls that run at once each get as much. Default:
     * 64 MiB a processor and 256 MiB at least, but half the heap at most. While a lake's rows are
     * sorted, which happens outside the heap, the default is up to three quarters more.
     */
    public Builder memoryLimit(long bytes) {
      memory = Memory.limitedTo(requirePositive("memory_limit", bytes));
      return this;
    }

    /** Where scratch files go. Default: {@code java.io.tmpdir}. */
    public Builder temporaryFolder(Path folder) {
      temporaryFolder = folder;
      return this;
    }

    /** Limits the deletes of all targets together, retries included. Default: no limit. */
    public Builder deleteRateLimit(long objectsPerSecond) {
      return deleteLimiter(
          new RateLimiter(requirePositive("delete_rate_limit", objectsPerSecond), Ticker.SYSTEM));
    }

    /** Paces deletes in a way of your own, such as with a limit that several processes share. */
    public Builder deleteLimiter(DeleteLimiter limiter) {
      deleteLimiter = Optional.of(limiter);
      return this;
    }

    /** Who hears of progress. Default: nobody. */
    public Builder listener(ProgressListener listener) {
      progress = listener;
      return this;
    }

    /** Adds a listener for every event: commits, expiries, deletes, failures and progress. */
    public Builder runListener(RunListener listener) {
      listeners.add(listener);
      return this;
    }

    /**
     * The clock that ages are measured by and that commits are stamped with. Default: the system's.
     * <b>One that runs ahead makes recent versions and files look old enough to delete.</b>
     */
    public Builder clock(Clock clock) {
      this.clock = Optional.of(clock);
      return this;
    }

    /** Where data files are rewritten. Default: in this process. */
    public Builder cluster(Cluster cluster) {
      this.cluster = Optional.of(cluster);
      return this;
    }

    /** A new instance. It opens no store until a target needs one. */
    public Laketender build() {
      return Guice.createInjector(toModule()).getInstance(Laketender.class);
    }

    /**
     * A module that binds a singleton {@link Laketender} in the caller's own injector, with every
     * store, {@link StoreDecorator} and format that is registered there. It also uses that
     * injector's {@link Clock} and {@link DeleteLimiter} unless this builder has one, and tells its
     * listeners as well as this builder's.
     */
    public Module toModule() {
      List<RunListener> hearing = new ArrayList<>(listeners);
      hearing.add(RunListener.of(progress));
      List<Module> adapters = discovers ? Adapters.withDiscovered(modules) : modules;
      return Modules.combine(
          new StorageModule(
              new StoreFactory.Settings(storageOptions, fsync),
              stores,
              factories,
              commitFactories,
              decorators),
          new SettingsModule(memory, temporaryFolder, cluster, clock, deleteLimiter, hearing),
          new LaketenderModule(formats, adapters));
    }

    private static long requirePositive(String name, long value) {
      if (value < 1) {
        throw new InvalidOptionException(name + " cannot be " + value + ": it must be at least 1");
      }
      return value;
    }
  }
}

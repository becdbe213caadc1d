package io.laketender.simulation;

import io.laketender.core.Maintenance;
import io.laketender.core.report.Failure;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.StoreFactory;
import io.laketender.core.table.TableFormat;
import io.laketender.executor.internal.concurrent.Interrupts;
import io.laketender.executor.internal.concurrent.Ticker;
import io.laketender.executor.internal.run.Engine;
import io.laketender.executor.internal.runtime.Memory;
import io.laketender.executor.internal.runtime.Settings;
import io.laketender.executor.internal.storage.StoreCatalog;
import io.laketender.executor.internal.storage.StoreRegistry;
import io.laketender.testkit.FaultyStore;
import io.laketender.testkit.Operation;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.sql.DataSource;

/** One call on a Laketender of its own, which moves only when the simulation lets it. */
final class Run {
  private static final Ticker NO_WAITING =
      new Ticker() {
        @Override
        public long nanoTime() {
          return 0;
        }

        @Override
        public void sleepUntil(long nanoTime) {
          Interrupts.throwIfInterrupted();
        }
      };

  private final Policy policy;
  private final Gate gate = new Gate();
  private final List<String> listed = new CopyOnWriteArrayList<>();
  private final List<Fault> struck = new CopyOnWriteArrayList<>();
  private final List<Throwable> failures = new CopyOnWriteArrayList<>();
  private final FaultyStore store;
  private final List<Fault> faults;
  private Thread thread;
  private boolean overtaken;

  Run(ObjectStore shared, Policy policy, List<Fault> faults) {
    this.policy = policy;
    this.faults = faults;
    store = new FaultyStore(new GatedStore(shared, gate, listed));
    faults.stream().filter(fault -> !fault.scope().isCatalog()).forEach(this::arm);
  }

  /** Starts the call, which stops before it first touches the table. */
  Run start(World world, Clock clock, Function<Maintenance, List<Failure>> call) {
    Engine engine = newEngine(new OneCallAtATime(world.format(this)), clock);
    thread =
        new Thread(
            () -> {
              try (engine) {
                call.apply(engine.open(world.target(), Map.of()))
                    .forEach(each -> failures.add(each.cause()));
              } catch (RuntimeException | Error e) {
                failures.add(e);
              } finally {
                gate.end();
              }
            });
    thread.setDaemon(true);
    thread.start();
    gate.allow(0, false);
    return this;
  }

  /** A catalog's connections as this run sees them. */
  DataSource through(Supplier<Connection> catalog) {
    return new FaultyCatalog(catalog, this, faults).asDataSource();
  }

  Gate gate() {
    return gate;
  }

  Policy policy() {
    return policy;
  }

  List<Fault> struck() {
    return struck;
  }

  List<Throwable> failures() {
    return failures;
  }

  boolean hasListed(String folder, String afterFolder) {
    return listed.contains(afterFolder) && listed.lastIndexOf(folder) > listed.indexOf(afterFolder);
  }

  /** Notes that someone else took a step while this run was under way. */
  void overtake() {
    overtaken = true;
  }

  boolean wasOvertaken() {
    return overtaken;
  }

  boolean hasCrashed() {
    return struck.stream().anyMatch(fault -> fault.effect() == Fault.Effect.CRASH);
  }

  /** Has the effects that a fault has on the whole run, beyond the call that it hits. */
  void strike(Fault fault) {
    struck.add(fault);
    if (fault.effect() == Fault.Effect.CRASH) {
      store.onAnyCall().crash();
    } else if (fault.effect() == Fault.Effect.CANCEL) {
      thread.interrupt();
    } else if (fault.effect() == Fault.Effect.FILL_DISK) {
      writes().fail();
    } else if (!fault.scope().isCatalog()) {
      store.onAnyCall().times(fault.outage()).throttle();
    }
  }

  private void arm(Fault fault) {
    chosenCall(fault).first(() -> strike(fault));
    switch (fault.effect()) {
      case FAIL, FILL_DISK -> chosenCall(fault).fail();
      case THROTTLE -> chosenCall(fault).throttle();
      case LOSE_REPLY -> chosenCall(fault).loseReply();
      case CRASH -> chosenCall(fault).crash();
      case CANCEL -> {}
    }
  }

  private FaultyStore.Rule chosenCall(Fault fault) {
    FaultyStore.Rule calls =
        switch (fault.scope()) {
          case STORAGE_CHANGE -> store.onChanges();
          // A lake's claim on its data path is the one write that a run can do without.
          case STORAGE_WRITE -> writes().at(file -> !file.name().endsWith(".claim"));
          case MANIFEST_PUT ->
              store.on(Operation.PUT_IF_ABSENT).at(file -> file.name().endsWith(".manifest"));
          default -> store.onAnyCall();
        };
    return calls.after(fault.after()).times(1);
  }

  private FaultyStore.Rule writes() {
    return store.on(
        Operation.CREATE,
        Operation.WRITE,
        Operation.APPEND,
        Operation.FINISH,
        Operation.PUT_IF_ABSENT);
  }

  /** Wired by hand, since the builder's retries wait in real time. */
  private Engine newEngine(TableFormat format, Clock clock) {
    StoreFactory.Settings storage = new StoreFactory.Settings(Map.of(), false);
    return new Engine(
        List.of(format),
        new StoreRegistry(
            new StoreCatalog(Map.of(Simulation.SCHEME, store), Map.of(), List.of()), storage),
        new Settings(
            Memory.limitedTo(64 << 20),
            Path.of(System.getProperty("java.io.tmpdir")),
            objects -> {},
            event -> {},
            clock,
            NO_WAITING,
            Optional.empty()));
  }
}

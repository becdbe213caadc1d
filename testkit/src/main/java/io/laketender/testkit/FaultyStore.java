package io.laketender.testkit;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import io.laketender.core.storage.StorageException;
import io.laketender.core.storage.StorageException.Kind;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * Disturbs chosen calls on their way to another store. Each key of a batch delete counts as a call
 * of its own, and fails on its own. Thread-safe.
 *
 * <pre>{@code
 * store.on(Operation.PUT_IF_ABSENT).times(1).loseReply();
 * store.on(Operation.DELETE).at(file -> file.name().endsWith(".lance")).fail();
 * store.onChanges().after(7).crash();
 * }</pre>
 */
public final class FaultyStore extends InterceptingStore {
  private enum Effect {
    FAIL,
    THROTTLE,
    LOSE_REPLY,
    CRASH,
    NONE
  }

  private record Fault(Rule rule, Effect effect, Runnable action) {}

  private final List<Fault> faults = new CopyOnWriteArrayList<>();
  private final AtomicInteger injected = new AtomicInteger();
  private volatile boolean crashed;

  public FaultyStore(ObjectStore delegate) {
    super(delegate);
  }

  public Rule on(Operation first, Operation... others) {
    return new Rule(EnumSet.of(first, others)::contains);
  }

  public Rule onAnyCall() {
    return new Rule(operation -> true);
  }

  /** Chooses the calls that write or delete. */
  public Rule onChanges() {
    return new Rule(Operation::changesStorage);
  }

  /** How many calls were disturbed: assert on it, or a test may pass with no fault at all. */
  public int injected() {
    return injected.get();
  }

  /** Forgets every rule and recovers from a crash. */
  public void heal() {
    faults.clear();
    crashed = false;
  }

  @Override
  public Map<Location, StorageException> delete(List<Location> locations) {
    Map<Location, StorageException> failures = new LinkedHashMap<>();
    for (Location location : locations) {
      try {
        failures.putAll(
            intercept(
                Operation.DELETE, location, () -> delegate.delete(List.of(location)), failed -> 0));
      } catch (StorageException e) {
        failures.put(location, e);
      }
    }
    return failures;
  }

  @Override
  <T> T intercept(
      Operation operation, Location location, Supplier<T> call, ToLongFunction<T> bytes) {
    return switch (crashed ? Effect.CRASH : effectOn(operation, location)) {
      case NONE -> call.get();
      case FAIL -> throw new StorageException(Kind.PERMANENT, location, "injected failure", null);
      case THROTTLE ->
          throw new StorageException(Kind.TRANSIENT, location, "injected throttling", null);
      case LOSE_REPLY -> {
        if (call.get() instanceof Stream<?> listing) {
          listing.close();
        }
        throw new StorageException(Kind.TRANSIENT, location, "injected loss of the reply", null);
      }
      case CRASH -> {
        crashed = true;
        throw new SimulatedCrash(operation, location);
      }
    };
  }

  @Override
  void closeWriter(ObjectWriter writer) {
    // A dead process tidies nothing.
    if (!crashed) {
      writer.close();
    }
  }

  private Effect effectOn(Operation operation, Location location) {
    for (Fault fault : faults) {
      if (fault.rule().strikes(operation, location)) {
        injected.incrementAndGet();
        fault.action().run();
        if (fault.effect() != Effect.NONE) {
          return fault.effect();
        }
      }
    }
    return Effect.NONE;
  }

  /** A choice of calls. It takes effect once it is told what to do with them. */
  public final class Rule {
    private final Predicate<Operation> operations;
    private final AtomicLong seen = new AtomicLong();
    private Predicate<Location> locations = location -> true;
    private long spared;
    private long times = Long.MAX_VALUE;

    private Rule(Predicate<Operation> operations) {
      this.operations = operations;
    }

    /** Only calls on these locations. */
    public Rule at(Predicate<Location> chosen) {
      locations = chosen;
      return this;
    }

    /** Lets this many of the chosen calls pass first. */
    public Rule after(long calls) {
      spared = calls;
      return this;
    }

    /** Stops after this many calls; by default it never does. */
    public Rule times(long calls) {
      times = calls;
      return this;
    }

    /** Refuses the call for good. */
    public void fail() {
      faults.add(new Fault(this, Effect.FAIL, () -> {}));
    }

    /** Refuses the call with a transient failure. */
    public void throttle() {
      faults.add(new Fault(this, Effect.THROTTLE, () -> {}));
    }

    /** Carries the call out and then reports a transient failure. */
    public void loseReply() {
      faults.add(new Fault(this, Effect.LOSE_REPLY, () -> {}));
    }

    /** Throws {@link SimulatedCrash} from this and every later call, and aborts no open write. */
    public void crash() {
      faults.add(new Fault(this, Effect.CRASH, () -> {}));
    }

    /** Runs {@code action}, such as a rival's commit, and then lets the call pass. */
    public void first(Runnable action) {
      faults.add(new Fault(this, Effect.NONE, action));
    }

    private boolean strikes(Operation operation, Location location) {
      if (!operations.test(operation) || !locations.test(location)) {
        return false;
      }
      long index = seen.getAndIncrement() - spared;
      return index >= 0 && index < times;
    }
  }
}

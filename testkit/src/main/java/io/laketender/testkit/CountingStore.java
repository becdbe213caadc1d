package io.laketender.testkit;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.StorageException;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Records the calls that reach another store. Thread-safe. */
public final class CountingStore extends InterceptingStore {
  private record Call(Operation operation, List<Location> locations, long bytes) {}

  private final Queue<Call> calls = new ConcurrentLinkedQueue<>();

  public CountingStore(ObjectStore delegate) {
    super(delegate);
  }

  /** How often it was called, failures included. A batch delete is one call. */
  public long calls(Operation operation) {
    return callsOf(operation).count();
  }

  /** The bytes that its successful calls moved. */
  public long bytes(Operation operation) {
    return callsOf(operation).mapToLong(Call::bytes).sum();
  }

  /** What it was called on, in the order in which the calls ended. */
  public List<Location> locations(Operation operation) {
    return callsOf(operation).flatMap(call -> call.locations().stream()).toList();
  }

  /** The number of calls that read-only storage would have refused. */
  public long changes() {
    return calls.stream().filter(call -> call.operation().changesStorage()).count();
  }

  public void reset() {
    calls.clear();
  }

  @Override
  public Map<Location, StorageException> delete(List<Location> locations) {
    calls.add(new Call(Operation.DELETE, List.copyOf(locations), 0));
    return delegate.delete(locations);
  }

  @Override
  <T> T intercept(
      Operation operation, Location location, Supplier<T> call, ToLongFunction<T> bytes) {
    long moved = 0;
    try {
      T result = call.get();
      moved = bytes.applyAsLong(result);
      return result;
    } finally {
      calls.add(new Call(operation, List.of(location), moved));
    }
  }

  private Stream<Call> callsOf(Operation operation) {
    return calls.stream().filter(call -> call.operation() == operation);
  }
}

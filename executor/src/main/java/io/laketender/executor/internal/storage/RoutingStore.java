package io.laketender.executor.internal.storage;

import io.laketender.core.concurrent.Workers;
import io.laketender.core.storage.CommitStore;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.StorageException;
import io.laketender.executor.internal.concurrent.Backoff;
import io.laketender.executor.internal.event.Events;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Serves every scheme, with retries. It splits a delete of any size into throttled requests. */
public final class RoutingStore extends DelegatingStore {
  // Even a local disk frees the blocks of several files at once.
  private static final int SINGLE_DELETES_AT_ONCE = 16;
  private static final int BATCHES_AT_ONCE = 4;

  private final StoreRegistry registry;
  private final DeleteThrottle throttle;
  private final Backoff backoff;
  private final Workers io;
  private final Events events;
  private final Map<String, ObjectStore> byScheme = new ConcurrentHashMap<>();

  public RoutingStore(
      StoreRegistry registry, DeleteThrottle throttle, Backoff backoff, Workers io, Events events) {
    this.registry = registry;
    this.throttle = throttle;
    this.backoff = backoff;
    this.io = io;
    this.events = events;
  }

  public DeleteThrottle throttle() {
    return throttle;
  }

  /** Where the Lance tables of a scheme claim their versions, if not on their own storage. */
  public Optional<CommitStore> commitStore(String scheme, Map<String, String> parameters) {
    return registry
        .commitStoreFor(scheme, parameters)
        .map(store -> new RetryingCommitStore(store, backoff));
  }

  /** How many objects like this one the limits let go in a second. */
  public long deletesPerSecond(Location location) {
    return throttle.objectsPerSecond(storeFor(location).deleteBatchSize());
  }

  @Override
  protected ObjectStore storeFor(Location location) {
    return byScheme.computeIfAbsent(
        location.scheme(),
        scheme ->
            new RetryingStore(
                new ObservedStore(registry.storeFor(scheme), events), throttle, backoff));
  }

  /** That of the slowest store that this target has used so far. */
  @Override
  public int parallelism() {
    return byScheme.values().stream().mapToInt(ObjectStore::parallelism).max().orElse(1);
  }

  @Override
  public int deleteBatchSize() {
    return Integer.MAX_VALUE;
  }

  @Override
  public Map<Location, StorageException> delete(List<Location> locations) {
    Map<Location, StorageException> failures = new ConcurrentHashMap<>();
    locations.stream()
        .collect(
            Collectors.groupingBy(
                location -> new Location(location.scheme(), location.authority(), "")))
        .forEach((root, inRoot) -> delete(root, inRoot, failures));
    return failures;
  }

  private void delete(
      Location root, List<Location> locations, Map<Location, StorageException> failures) {
    ObjectStore store = storeFor(root);
    int size = store.deleteBatchSize();
    List<Runnable> requests = new ArrayList<>();
    for (int start = 0; start < locations.size(); start += size) {
      List<Location> batch =
          locations.subList(start, start + Math.min(size, locations.size() - start));
      requests.add(() -> failures.putAll(store.delete(batch)));
    }
    int width =
        Math.max(size == 1 ? SINGLE_DELETES_AT_ONCE : BATCHES_AT_ONCE, store.parallelism() / size);
    // No more than a second's worth queue at the throttle, or a cancelled run would wait for them.
    io.run(requests, (int) Math.min(width, deletesPerSecond(root) / size));
  }
}

package io.laketender.executor.internal.storage;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import io.laketender.core.storage.StorageException;
import io.laketender.executor.internal.concurrent.Backoff;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tries again after a transient failure. Every try of a delete waits for the throttle. */
final class RetryingStore implements ObjectStore {

  private final ObjectStore store;
  private final DeleteThrottle throttle;
  private final Retry retry;

  RetryingStore(ObjectStore store, DeleteThrottle throttle, Backoff backoff) {
    this.store = store;
    this.throttle = throttle;
    this.retry = new Retry(backoff);
  }

  @Override
  public Optional<ObjectInfo> stat(Location location) {
    return retry.request(location, () -> store.stat(location));
  }

  @Override
  public void read(Location location, long position, ByteBuffer target) {
    int start = target.position();
    int limit = target.limit();
    retry.request(
        location,
        () -> {
          store.read(location, position, target.limit(limit).position(start));
          return target;
        });
  }

  @Override
  public byte[] readAll(Location location) {
    return retry.request(location, () -> store.readAll(location));
  }

  @Override
  public Stream<ObjectInfo> list(Location folder) {
    retry.failDuringOutage(folder);
    ResumingListing listing = new ResumingListing(() -> store.list(folder));
    return Stream.generate(() -> retry.get(listing::next))
        .takeWhile(Optional::isPresent)
        .map(Optional::orElseThrow)
        .onClose(listing::close);
  }

  @Override
  public Set<Location> listFolders(Location folder) {
    return retry.request(folder, () -> store.listFolders(folder));
  }

  @Override
  public ObjectWriter create(Location location) {
    retry.failDuringOutage(location);
    return new RetryingWriter(retry.get(() -> store.create(location)), retry);
  }

  @Override
  public ObjectWriter create(Location location, long memory) {
    retry.failDuringOutage(location);
    return new RetryingWriter(retry.get(() -> store.create(location, memory)), retry);
  }

  @Override
  public boolean putIfAbsent(Location location, byte[] content) {
    retry.failDuringOutage(location);
    retry.run(
        () -> store.checkPutIfAbsent(location, scratch -> deleteOnce(List.of(scratch))), () -> 0);
    AtomicInteger tries = new AtomicInteger();
    try {
      return retry.request(
          location,
          () -> {
            tries.incrementAndGet();
            return store.putIfAbsent(location, content);
          });
    } catch (StorageException e) {
      if (tries.get() <= 1 || Retry.isTransient(e)) {
        throw e;
      }
      // However definite the last refusal, an earlier try may have landed.
      throw new StorageException(
          StorageException.Kind.TRANSIENT,
          location,
          "a write got no answer, and its retry failed: " + e.getMessage(),
          e);
    }
  }

  @Override
  public int parallelism() {
    return store.parallelism();
  }

  @Override
  public int deleteBatchSize() {
    return throttle.requestSize(store.deleteBatchSize());
  }

  @Override
  public Map<Location, StorageException> delete(List<Location> locations) {
    Map<Location, StorageException> failures = new HashMap<>();
    List<Location> open = new ArrayList<>(locations);
    try {
      if (!open.isEmpty()) {
        retry.request(open.get(0), () -> deleteWhatIsOpen(open, failures));
      }
    } catch (StorageException e) {
      open.forEach(location -> failures.putIfAbsent(location, e.at(location)));
    }
    failures.values().removeIf(failure -> failure.kind() == StorageException.Kind.NOT_FOUND);
    return failures;
  }

  @Override
  public boolean keepsDeleted(Location location) {
    return store.keepsDeleted(location);
  }

  @Override
  public void removeIfEmpty(Location folder) {
    store.removeIfEmpty(folder);
  }

  @Override
  public Location canonical(Location location) {
    return retry.get(() -> store.canonical(location));
  }

  /**
   * Leaves those in {@code open} that are worth another try, and throws the first one's failure.
   */
  private List<Location> deleteWhatIsOpen(
      List<Location> open, Map<Location, StorageException> failures) {
    open.forEach(failures::remove);
    failures.putAll(deleteOnce(List.copyOf(open)));
    open.removeIf(
        location -> !failures.containsKey(location) || !Retry.isTransient(failures.get(location)));
    if (!open.isEmpty()) {
      throw Objects.requireNonNull(failures.get(open.get(0)));
    }
    return open;
  }

  private Map<Location, StorageException> deleteOnce(List<Location> locations) {
    throttle.awaitTurn(locations.size());
    try {
      return store.delete(locations);
    } catch (StorageException e) {
      // "Not found" for a whole request is about the bucket, and proves nothing about an object.
      StorageException failure =
          e.kind() == StorageException.Kind.NOT_FOUND
              ? new StorageException(
                  StorageException.Kind.PERMANENT, locations.get(0), e.toString(), e)
              : e;
      return locations.stream()
          .distinct()
          .collect(Collectors.toMap(location -> location, location -> failure));
    }
  }
}

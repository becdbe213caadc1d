package io.laketender.executor.internal.storage;

import io.laketender.core.storage.ForwardingStore;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.StorageException;
import io.laketender.executor.internal.event.Events;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Tells of each delete that a store confirms, and takes each answer as a sign of life. */
final class ObservedStore extends ForwardingStore {
  private final Events events;

  ObservedStore(ObjectStore store, Events events) {
    super(store);
    this.events = events;
  }

  @Override
  public Map<Location, StorageException> delete(List<Location> locations) {
    Map<Location, StorageException> failures = super.delete(locations);
    for (Location location : locations) {
      StorageException failure = failures.get(location);
      // An object that is not found may have gone with a try whose reply was lost.
      if (failure == null || failure.kind() == StorageException.Kind.NOT_FOUND) {
        events.deleted(location);
      }
    }
    return failures;
  }

  @Override
  public Optional<ObjectInfo> stat(Location location) {
    return answered(super.stat(location));
  }

  @Override
  public void read(Location location, long position, ByteBuffer target) {
    super.read(location, position, target);
    events.stillWorking();
  }

  @Override
  public byte[] readAll(Location location) {
    return answered(super.readAll(location));
  }

  @Override
  public Stream<ObjectInfo> list(Location folder) {
    return super.list(folder).map(this::answered);
  }

  private <T> T answered(T answer) {
    events.stillWorking();
    return answer;
  }
}

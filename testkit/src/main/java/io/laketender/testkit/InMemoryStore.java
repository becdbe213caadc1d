package io.laketender.testkit;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import io.laketender.core.storage.StorageException;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Keeps objects on the heap, under any scheme. Thread-safe. By default it uses the system clock.
 */
public final class InMemoryStore implements ObjectStore {
  private record Stored(ObjectInfo info, ByteBuffer content) {}

  private final Map<Location, Stored> objects = new ConcurrentHashMap<>();
  private final Clock clock;
  private final int deleteBatchSize;

  public InMemoryStore() {
    this(Clock.systemUTC());
  }

  /** A store that takes modification times from {@code clock}. */
  public InMemoryStore(Clock clock) {
    this(clock, 100);
  }

  public InMemoryStore(Clock clock, int deleteBatchSize) {
    this.clock = clock;
    this.deleteBatchSize = deleteBatchSize;
  }

  /** Stores {@code content}, replacing any object of that name. */
  public void put(Location location, byte[] content) {
    objects.put(location, stored(location, content.clone()));
  }

  @Override
  public Optional<ObjectInfo> stat(Location location) {
    return Optional.ofNullable(objects.get(location)).map(Stored::info);
  }

  @Override
  public void read(Location location, long position, ByteBuffer target) {
    if (!target.hasRemaining()) {
      return;
    }
    Stored stored = objects.get(location);
    if (stored == null) {
      throw StorageException.notFound(location);
    }
    long end = position + target.remaining();
    if (end > stored.info().size()) {
      throw StorageException.tooShort(location, end);
    }
    target.put(stored.content().slice((int) position, target.remaining()));
  }

  @Override
  public Stream<ObjectInfo> list(Location folder) {
    return objects.values().stream()
        .map(Stored::info)
        .filter(info -> info.location().isWithin(folder) && !info.location().equals(folder));
  }

  @Override
  public ObjectWriter create(Location location) {
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    return new ObjectWriter() {
      @Override
      public void write(ByteBuffer bytes) {
        byte[] copy = new byte[bytes.remaining()];
        bytes.get(copy);
        content.writeBytes(copy);
      }

      @Override
      public long size() {
        return content.size();
      }

      @Override
      public void finish() {
        objects.put(location, stored(location, content.toByteArray()));
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public boolean putIfAbsent(Location location, byte[] content) {
    return objects.putIfAbsent(location, stored(location, content.clone())) == null;
  }

  @Override
  public int deleteBatchSize() {
    return deleteBatchSize;
  }

  @Override
  public Map<Location, StorageException> delete(List<Location> locations) {
    if (locations.size() > deleteBatchSize) {
      throw new IllegalArgumentException(
          "a delete takes at most " + deleteBatchSize + " locations, not " + locations.size());
    }
    locations.forEach(objects::remove);
    return Map.of();
  }

  private Stored stored(Location location, byte[] content) {
    return new Stored(
        new ObjectInfo(location, content.length, clock.instant()), ByteBuffer.wrap(content));
  }
}

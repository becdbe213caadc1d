package io.laketender.executor.internal.storage;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Passes each call to the store that {@link #storeFor} names. It owns no store, so closes none. */
public abstract class DelegatingStore implements ObjectStore {
  protected abstract ObjectStore storeFor(Location location);

  @Override
  public Optional<ObjectInfo> stat(Location location) {
    return storeFor(location).stat(location);
  }

  @Override
  public void read(Location location, long position, ByteBuffer target) {
    storeFor(location).read(location, position, target);
  }

  @Override
  public byte[] readAll(Location location) {
    return storeFor(location).readAll(location);
  }

  @Override
  public Stream<ObjectInfo> list(Location folder) {
    return storeFor(folder).list(folder);
  }

  @Override
  public Set<Location> listFolders(Location folder) {
    return storeFor(folder).listFolders(folder);
  }

  @Override
  public ObjectWriter create(Location location) {
    return storeFor(location).create(location);
  }

  @Override
  public ObjectWriter create(Location location, long memory) {
    return storeFor(location).create(location, memory);
  }

  @Override
  public boolean putIfAbsent(Location location, byte[] content) {
    return storeFor(location).putIfAbsent(location, content);
  }

  @Override
  public boolean keepsDeleted(Location location) {
    return storeFor(location).keepsDeleted(location);
  }

  @Override
  public void removeIfEmpty(Location folder) {
    storeFor(folder).removeIfEmpty(folder);
  }

  @Override
  public Location canonical(Location location) {
    return storeFor(location).canonical(location);
  }
}

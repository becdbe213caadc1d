package io.laketender.core.storage;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A store that passes every call on to another. Extend it to wrap a store, and override the calls
 * of interest; methods that later releases add to {@link ObjectStore} are then passed on too.
 *
 * <p>Each method goes straight to the other store: {@code readAll} does not pass through this
 * store's {@code read}, nor one {@code create} through the other.
 */
public abstract class ForwardingStore implements ObjectStore {
  private final ObjectStore delegate;

  /** Closing this store closes the {@code delegate}. */
  protected ForwardingStore(ObjectStore delegate) {
    this.delegate = delegate;
  }

  @Override
  public Optional<ObjectInfo> stat(Location location) {
    return delegate.stat(location);
  }

  @Override
  public void read(Location location, long position, ByteBuffer target) {
    delegate.read(location, position, target);
  }

  @Override
  public byte[] readAll(Location location) {
    return delegate.readAll(location);
  }

  @Override
  public Stream<ObjectInfo> list(Location folder) {
    return delegate.list(folder);
  }

  @Override
  public Set<Location> listFolders(Location folder) {
    return delegate.listFolders(folder);
  }

  @Override
  public ObjectWriter create(Location location) {
    return delegate.create(location);
  }

  @Override
  public ObjectWriter create(Location location, long memory) {
    return delegate.create(location, memory);
  }

  @Override
  public void checkPutIfAbsent(Location location, Consumer<Location> discard) {
    delegate.checkPutIfAbsent(location, discard);
  }

  @Override
  public boolean putIfAbsent(Location location, byte[] content) {
    return delegate.putIfAbsent(location, content);
  }

  @Override
  public int parallelism() {
    return delegate.parallelism();
  }

  @Override
  public int deleteBatchSize() {
    return delegate.deleteBatchSize();
  }

  @Override
  public Map<Location, StorageException> delete(List<Location> locations) {
    return delegate.delete(locations);
  }

  @Override
  public boolean keepsDeleted(Location location) {
    return delegate.keepsDeleted(location);
  }

  @Override
  public void removeIfEmpty(Location folder) {
    delegate.removeIfEmpty(folder);
  }

  @Override
  public Location canonical(Location location) {
    return delegate.canonical(location);
  }

  @Override
  public void close() {
    delegate.close();
  }
}

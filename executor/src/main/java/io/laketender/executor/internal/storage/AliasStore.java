package io.laketender.executor.internal.storage;

import io.laketender.core.storage.ForwardingStore;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import io.laketender.core.storage.StorageException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Serves another spelling of a store's scheme, such as {@code s3a}, which the store never sees. */
final class AliasStore extends ForwardingStore {
  private final String alias;
  private final String scheme;

  AliasStore(String alias, String scheme, ObjectStore store) {
    super(store);
    this.alias = alias;
    this.scheme = scheme;
  }

  @Override
  public Optional<ObjectInfo> stat(Location location) {
    return super.stat(inward(location)).map(this::outward);
  }

  @Override
  public void read(Location location, long position, ByteBuffer target) {
    super.read(inward(location), position, target);
  }

  @Override
  public byte[] readAll(Location location) {
    return super.readAll(inward(location));
  }

  @Override
  public Stream<ObjectInfo> list(Location folder) {
    return super.list(inward(folder)).map(this::outward);
  }

  @Override
  public Set<Location> listFolders(Location folder) {
    return super.listFolders(inward(folder)).stream()
        .map(this::outward)
        .collect(Collectors.toSet());
  }

  @Override
  public ObjectWriter create(Location location) {
    return super.create(inward(location));
  }

  @Override
  public ObjectWriter create(Location location, long memory) {
    return super.create(inward(location), memory);
  }

  @Override
  public void checkPutIfAbsent(Location location, Consumer<Location> discard) {
    super.checkPutIfAbsent(inward(location), scratch -> discard.accept(outward(scratch)));
  }

  @Override
  public boolean putIfAbsent(Location location, byte[] content) {
    return super.putIfAbsent(inward(location), content);
  }

  @Override
  public Map<Location, StorageException> delete(List<Location> locations) {
    return super.delete(locations.stream().map(this::inward).toList()).entrySet().stream()
        .collect(Collectors.toMap(failure -> outward(failure.getKey()), Map.Entry::getValue));
  }

  @Override
  public boolean keepsDeleted(Location location) {
    return super.keepsDeleted(inward(location));
  }

  @Override
  public void removeIfEmpty(Location folder) {
    super.removeIfEmpty(inward(folder));
  }

  @Override
  public Location canonical(Location location) {
    return super.canonical(inward(location));
  }

  private Location inward(Location location) {
    return new Location(scheme, location.authority(), location.path());
  }

  private Location outward(Location location) {
    return new Location(alias, location.authority(), location.path());
  }

  private ObjectInfo outward(ObjectInfo object) {
    return new ObjectInfo(outward(object.location()), object.size(), object.modified());
  }
}

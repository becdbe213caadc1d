package com.example.tenants;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import io.laketender.core.storage.StorageException;
import io.laketender.storage.local.LocalStore;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Serves {@code vault://TENANT/PATH} with one token. */
final class VaultStore implements ObjectStore {
  static final String SCHEME = "vault";
  static final String TOKEN = "vault_token";

  private final ObjectStore disk = new LocalStore(true);
  private final Vault vault;
  private final String token;

  VaultStore(Vault vault, String token) {
    this.vault = vault;
    this.token = token;
  }

  @Override
  public Optional<ObjectInfo> stat(Location location) {
    return disk.stat(onDisk(location)).map(file -> named(location, file));
  }

  @Override
  public void read(Location location, long position, ByteBuffer target) {
    disk.read(onDisk(location), position, target);
  }

  @Override
  public Stream<ObjectInfo> list(Location folder) {
    Location listed = onDisk(folder);
    return disk.list(listed)
        .map(file -> named(folder.resolve(file.location().relativeTo(listed)), file));
  }

  @Override
  public ObjectWriter create(Location location) {
    return disk.create(onDisk(location));
  }

  @Override
  public boolean putIfAbsent(Location location, byte[] content) {
    return disk.putIfAbsent(onDisk(location), content);
  }

  @Override
  public Map<Location, StorageException> delete(List<Location> locations) {
    Map<Location, StorageException> failures = new HashMap<>();
    for (Location location : locations) {
      Location file = onDisk(location);
      StorageException failure = disk.delete(List.of(file)).get(file);
      if (failure == null) {
        vault.noteDeleted(location);
      } else {
        failures.put(location, failure);
      }
    }
    return failures;
  }

  private Location onDisk(Location location) {
    return vault.admit(location, token).resolve(location.path());
  }

  private static ObjectInfo named(Location location, ObjectInfo file) {
    return new ObjectInfo(location, file.size(), file.modified());
  }
}

package com.example.tenants;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.StorageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Stands for a storage service. Each tenant has a folder and, in {@code TENANT.token} beside it,
 * the token that opens it. The service keeps a record of its own of what was deleted.
 */
final class Vault {
  private final Path root;
  private final Journal deletes;

  Vault(Path root) {
    this.root = root;
    this.deletes = new Journal(root.resolve("deletes.log"));
  }

  /** The folder of the tenant that owns this location, if the token is that tenant's. */
  Location admit(Location location, String token) {
    String tenant = location.authority();
    try {
      if (Files.readString(root.resolve(tenant + ".token")).strip().equals(token)) {
        return Location.of(root).resolve(tenant);
      }
    } catch (IOException e) {
      throw new StorageException(StorageException.Kind.PERMANENT, location, "no such tenant", e);
    }
    throw new StorageException(StorageException.Kind.PERMANENT, location, "wrong token", null);
  }

  void noteDeleted(Location object) {
    deletes.append(object.toString());
  }
}

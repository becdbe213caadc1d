package io.laketender.storage.gcs;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.testkit.ObjectStoreContract;
import io.laketender.testsupport.stores.GcsServer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;

class GcsStoreTest extends ObjectStoreContract {
  private static final Optional<Location> REAL_ROOT = realRoot("gs");

  @AutoClose private final GcsServer server = GcsServer.start();
  private final ObjectStore store =
      REAL_ROOT.isPresent()
          ? GcsStore.open(Map.of())
          : GcsStore.open(server.storageOptions(), Map.of());

  @Override
  protected ObjectStore store() {
    return store;
  }

  @Override
  protected List<Location> aliasesOf(Location object) {
    return List.of(new Location("gcs", object.authority(), object.path()));
  }

  @Override
  protected Location root() {
    return REAL_ROOT.orElse(server.root());
  }

  @Override
  protected int listingPageSize() {
    return REAL_ROOT.isPresent() ? super.listingPageSize() : GcsServer.PAGE_SIZE;
  }

  @Override
  protected Optional<AutoCloseable> denyDeleting(Location location) {
    return REAL_ROOT.isPresent()
        ? Optional.empty()
        : Optional.of(server.refuseDeleting(location, 403));
  }
}

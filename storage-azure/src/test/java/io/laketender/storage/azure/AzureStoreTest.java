package io.laketender.storage.azure;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.testkit.ObjectStoreContract;
import io.laketender.testsupport.stores.AzureServer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

/** The contract on Azurite, or on the real service that {@link #realRoot} names. */
class AzureStoreTest extends ObjectStoreContract {
  private static AzureServer server;
  private static ObjectStore store;

  @BeforeAll
  static void start() {
    if (realRoot("az").isPresent()) {
      store = AzureStore.open(Map.of(), System.getenv());
    } else {
      server = new AzureServer();
      store = AzureStore.open(server.storageOptions(), Map.of());
    }
  }

  @AfterAll
  static void stop() {
    Optional.ofNullable(store).ifPresent(ObjectStore::close);
    Optional.ofNullable(server).ifPresent(AzureServer::close);
  }

  @Override
  protected ObjectStore store() {
    return store;
  }

  @Override
  protected Location root() {
    return realRoot("az").orElseGet(() -> server.root());
  }

  /** Azure reads a backslash as a slash. */
  @Override
  protected List<String> oddNames() {
    return super.oddNames().stream().filter(name -> !name.contains("\\")).toList();
  }

  @Override
  protected List<Location> aliasesOf(Location object) {
    if (server == null) {
      return List.of();
    }
    String host = AzureServer.ACCOUNT + ".dfs.core.windows.net";
    return List.of(
        new Location("azure", object.authority(), object.path()),
        new Location("az", object.authority() + "@" + AzureServer.ACCOUNT, object.path()),
        new Location("abfss", object.authority() + "@" + host, object.path()),
        new Location("abfss", host, object.authority() + "/" + object.path()));
  }
}

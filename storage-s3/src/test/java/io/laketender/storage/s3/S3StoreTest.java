package io.laketender.storage.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.testkit.ObjectStoreContract;
import io.laketender.testsupport.stores.Response;
import io.laketender.testsupport.stores.S3Server;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

class S3StoreTest extends ObjectStoreContract {
  private static final Optional<Location> REAL_ROOT = realRoot("s3");
  private static S3Server server;
  private static ObjectStore store;

  @BeforeAll
  static void start() {
    server = S3Server.start();
    store =
        REAL_ROOT.isPresent()
            ? S3Store.open(Map.of())
            : S3Store.open(server.storageOptions(), Map.of());
  }

  @AfterAll
  static void stop() {
    store.close();
    int leftOpen = server.openUploads();
    server.close();
    assertThat(leftOpen).as("uploads neither completed nor aborted").isZero();
  }

  @Override
  protected ObjectStore store() {
    return store;
  }

  @Override
  protected List<Location> aliasesOf(Location object) {
    return List.of(new Location("s3a", object.authority(), object.path()));
  }

  @Override
  protected Location root() {
    return REAL_ROOT.orElse(server.root());
  }

  /** S3Proxy cannot refuse one key, so the object is put back and the reply rewritten. */
  @Override
  protected Optional<AutoCloseable> denyDeleting(Location location) {
    if (REAL_ROOT.isPresent()) {
      return Optional.empty();
    }
    server
        .front()
        .alter(
            request -> request.parameter("delete").isPresent(),
            1,
            reply -> {
              put(location, new byte[1]);
              String key = "<Key>" + location.path() + "</Key>";
              return Response.of(
                  200,
                  new String(reply.body(), UTF_8)
                      .replace(
                          "<Deleted>" + key + "</Deleted>",
                          "<Error>" + key + "<Code>AccessDenied</Code></Error>"));
            });
    return Optional.of(server.front()::reset);
  }
}

package io.laketender.storage.azure;

import static io.laketender.storage.azure.AzureTransferTest.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.StorageException;
import io.laketender.core.storage.StorageException.Kind;
import io.laketender.testsupport.stores.AzureServer;
import io.laketender.testsupport.stores.HttpFront;
import io.laketender.testsupport.stores.Response;
import io.laketender.testsupport.stores.SilentServer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the store makes of servers that misbehave. None of this needs Azurite. */
class AzureRepliesTest {
  private static final Location FILE = Location.parse("az://container/folder/file");
  private static final List<Location> FILES = List.of(FILE, FILE.parent().resolve("other"));

  @ParameterizedTest
  @CsvSource({
    "503, ServerBusy, TRANSIENT",
    "500, OperationTimedOut, TRANSIENT",
    "429, TooManyRequests, TRANSIENT",
    "403, AuthorizationPermissionMismatch, PERMANENT",
    "404, ResourceNotFound, PERMANENT",
    "412, LeaseIdMissing, PERMANENT"
  })
  void aRefusalIsMadeOnceAndNeverPassesForAnAnswer(int status, String code, Kind kind) {
    try (HttpFront server = new HttpFront(request -> AzureServer.error(status, code));
        ObjectStore store = open(server.endpoint())) {
      List<Runnable> calls = calls(store);
      calls.forEach(call -> assertFails(kind, call));

      assertThat(server.traffic()).hasSameSizeAs(calls);
      assertThat(store.delete(FILES))
          .containsOnlyKeys(FILES)
          .allSatisfy((file, failure) -> assertThat(failure.kind()).isEqualTo(kind));
      assertThat(store.delete(List.of(FILE))).containsOnlyKeys(FILE);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "200, ''",
    "200, <html><body>Log in</body></html>",
    "202, ''",
    "404, Not here",
    "200, <EnumerationResults><Blobs>"
  })
  void anotherServersReplyIsNoListingNoContentAndNoDelete(int status, String body) {
    try (HttpFront server =
            new HttpFront(
                request -> Response.of(status, body).with("content-type", "application/xml"));
        ObjectStore store = open(server.endpoint())) {
      calls(store)
          .forEach(
              call ->
                  assertThatThrownBy(call::run)
                      .isInstanceOfSatisfying(
                          StorageException.class,
                          e -> assertThat(e.kind()).isNotEqualTo(Kind.NOT_FOUND)));
      assertThat(store.delete(FILES)).containsOnlyKeys(FILES);
    }
  }

  @Test
  void aListingThatRepeatsItsMarkerFails() {
    String page = "<EnumerationResults><Blobs/><NextMarker>again</NextMarker></EnumerationResults>";
    try (HttpFront server =
            new HttpFront(
                request -> Response.of(200, page).with("content-type", "application/xml"));
        ObjectStore store = open(server.endpoint())) {
      assertThatThrownBy(() -> store.list(FILE).count()).hasMessageContaining("circle");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "HTTP/1.1 206 OK\r\nContent-Length: 9\r\nContent-Range: bytes 1-9/10\r\n\r\nabc"
      })
  void aSilentServerIsGivenUp(String lastWords) throws IOException {
    try (SilentServer server = new SilentServer();
        ObjectStore store = open(server.endpoint(), "timeout", "200ms")) {
      server.sayFirst(lastWords);

      assertFails(Kind.TRANSIENT, () -> store.read(FILE, 1, ByteBuffer.allocate(9)));
      assertFails(Kind.TRANSIENT, () -> store.list(FILE).count());
      assertFails(Kind.TRANSIENT, () -> store.putIfAbsent(FILE, new byte[8 << 20]));
      assertThat(store.delete(FILES)).containsOnlyKeys(FILES);
    }
  }

  @Test
  void anInterruptEndsEveryWait() throws IOException {
    try (SilentServer server = new SilentServer();
        ObjectStore store = open(server.endpoint(), "timeout", "2m")) {
      server.interruptCallerOnRequest();

      for (Runnable call : calls(store)) {
        assertThatThrownBy(call::run).hasMessageContaining("interrupted");
        assertThat(Thread.interrupted()).isTrue();
      }
    }
  }

  @Test
  void requestsGoThroughTheProxy() throws IOException {
    try (SilentServer target = new SilentServer();
        HttpFront proxy = new HttpFront(request -> AzureServer.error(404, "BlobNotFound"));
        ObjectStore store = open(target.endpoint(), "proxy_url", proxy.endpoint())) {
      assertThat(store.stat(FILE)).isEmpty();
      assertThat(target.connections()).isZero();
    }
  }

  private static List<Runnable> calls(ObjectStore store) {
    return List.of(
        () -> store.readAll(FILE),
        () -> store.read(FILE, 1, ByteBuffer.allocate(5)),
        () -> store.list(FILE).count(),
        () -> store.listFolders(FILE),
        () -> store.putIfAbsent(FILE, new byte[1]));
  }

  private static ObjectStore open(String endpoint, String... option) {
    Map<String, String> options =
        new HashMap<>(
            Map.of(
                "endpoint",
                endpoint + "/account",
                "account_name",
                "account",
                "account_key",
                AzureServer.KEY));
    if (option.length > 0) {
      options.put(option[0], option[1]);
    }
    return AzureStore.open(options, Map.of());
  }
}

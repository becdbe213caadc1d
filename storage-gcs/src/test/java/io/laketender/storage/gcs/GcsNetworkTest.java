package io.laketender.storage.gcs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.StorageException;
import io.laketender.core.storage.StorageException.Kind;
import io.laketender.testsupport.stores.GcsServer;
import io.laketender.testsupport.stores.Response;
import io.laketender.testsupport.stores.SilentServer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.KeyPairGenerator;
import java.util.Base64;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class GcsNetworkTest {
  private static final Location FILE = Location.parse("gs://bucket/file");
  private static final String HALF_A_REPLY = "HTTP/1.1 200 OK\r\nContent-Length: 10\r\n\r\n12345";

  private final SilentServer silent = new SilentServer();

  @AfterEach
  void stop() throws IOException {
    silent.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", HALF_A_REPLY})
  void aReplyThatStallsTimesOut(String said) {
    silent.sayFirst(said);

    try (ObjectStore store = open("300ms")) {
      assertTransient(() -> store.read(FILE, 0, ByteBuffer.allocate(10)), "silent");
    }
    assertThat(silent.connections()).isOne();
  }

  @Test
  void anUploadThatIsNotTakenTimesOut() {
    try (ObjectStore store = open("300ms")) {
      assertTransient(() -> store.putIfAbsent(FILE, new byte[8 << 20]), "silent");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", HALF_A_REPLY})
  void anInterruptEndsTheWait(String said) {
    silent.sayFirst(said);
    silent.interruptCallerOnRequest();

    try (ObjectStore store = open("60m")) {
      assertTransient(() -> store.read(FILE, 0, ByteBuffer.allocate(10)), FILE.toString());
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  @Test
  void theProxyVariablesAreHonoured() {
    try (GcsServer server = GcsServer.start()) {
      String endpoint = server.front().endpoint();
      server.front().answer(request -> true, 2, Response.of(200, "{}"));

      for (String excluded : new String[] {"other.test", "127.0.0.1"}) {
        Map<String, String> environment = Map.of("http_proxy", endpoint, "NO_PROXY", excluded);
        try (ObjectStore store = GcsStore.open(server.storageOptions(), environment)) {
          store.listFolders(FILE);
        }
      }

      assertThat(server.front().requests(request -> true))
          .extracting(request -> request.target().startsWith(endpoint))
          .containsExactly(true, false);
    }
  }

  @Test
  void aServiceAccountFetchesItsToken() throws Exception {
    byte[] key = KeyPairGenerator.getInstance("RSA").generateKeyPair().getPrivate().getEncoded();
    try (GcsServer server = GcsServer.start()) {
      String account =
          """
          {"type": "service_account", "client_id": "1", "client_email": "tender@example.com", "private_key_id": "1",
           "private_key": "-----BEGIN PRIVATE KEY-----\\n%s\\n-----END PRIVATE KEY-----\\n", "token_uri": "%s/token"}
          """
              .formatted(Base64.getEncoder().encodeToString(key), server.front().endpoint());
      String token = "{\"access_token\": \"%s\", \"expires_in\": 3600}".formatted(GcsServer.TOKEN);
      server.front().answer(request -> request.path().equals("/token"), 1, Response.of(200, token));

      try (ObjectStore store =
          GcsStore.open(
              Map.of("google_base_url", server.front().endpoint(), "service_account_key", account),
              Map.of())) {
        assertThat(store.putIfAbsent(server.root().resolve("file"), new byte[1])).isTrue();
      }
    }
  }

  private ObjectStore open(String timeout) {
    return GcsStore.open(
        Map.of(
            "google_base_url",
            silent.endpoint(),
            "google_storage_token",
            "token",
            "timeout",
            timeout),
        Map.of());
  }

  private static void assertTransient(Runnable call, String phrase) {
    assertThatThrownBy(call::run)
        .hasMessageContaining(phrase)
        .isInstanceOfSatisfying(
            StorageException.class, e -> assertThat(e.kind()).isEqualTo(Kind.TRANSIENT));
  }
}

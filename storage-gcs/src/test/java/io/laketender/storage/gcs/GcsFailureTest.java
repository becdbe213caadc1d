package io.laketender.storage.gcs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.cloud.storage.BlobInfo;
import com.google.cloud.storage.Storage;
import com.google.inject.Guice;
import com.google.inject.Key;
import com.google.inject.Module;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import io.laketender.core.storage.StorageException;
import io.laketender.core.storage.StorageException.Kind;
import io.laketender.core.storage.StoreFactory;
import io.laketender.core.storage.StoreFactory.Settings;
import io.laketender.testsupport.stores.GcsServer;
import io.laketender.testsupport.stores.HttpFront;
import io.laketender.testsupport.stores.Request;
import io.laketender.testsupport.stores.Response;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.ServiceLoader;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GcsFailureTest {
  private static final Predicate<Request> ANY = request -> true;
  private static final Predicate<Request> CHUNK =
      request -> request.parameter("upload_id").isPresent();
  private static final Predicate<Request> LAST_CHUNK =
      CHUNK.and(request -> !request.header("content-range").orElse("").endsWith("*"));

  private final GcsServer server = GcsServer.start();
  private final HttpFront front = server.front();
  private final Location file = server.root().resolve("table/file");
  private final ObjectStore store = openWith(Map.of());

  @AfterEach
  void stop() {
    server.close();
    assertThat(front.faultsAreSpent()).as("every fault struck").isTrue();
  }

  @ParameterizedTest
  @ValueSource(ints = {408, 429, 500, 503, 520})
  void aPassingRefusalIsTransientAndTheClientDoesNotRetry(int status) {
    List<Runnable> calls =
        List.of(
            () -> store.stat(file),
            () -> store.read(file, 0, ByteBuffer.allocate(1)),
            () -> store.listFolders(file),
            () -> store.putIfAbsent(file, new byte[1]),
            () -> {
              throw store.delete(List.of(file)).get(file);
            });
    front.answer(ANY, calls.size(), GcsServer.error(status, "injected"));

    calls.forEach(call -> assertFails(call, Kind.TRANSIENT, file.toString(), "answered " + status));
    assertThat(front.requests(ANY)).hasSameSizeAs(calls);
  }

  @Test
  void aThrottledDeleteIsNotTakenForAMissingObject() throws Exception {
    store.putIfAbsent(file, new byte[1]);

    try (AutoCloseable refusal = server.refuseDeleting(file, 429)) {
      Map<Location, StorageException> failures =
          store.delete(List.of(file.parent().resolve("missing"), file));
      assertThat(failures).containsOnlyKeys(file);
      assertThat(failures.get(file).kind()).isEqualTo(Kind.TRANSIENT);
    }
  }

  @Test
  void aCommitWhoseReplyIsLostIsTransientAndCanBeReadBack() {
    front.loseReply(ANY);

    assertFails(() -> store.putIfAbsent(file, new byte[] {7}), Kind.TRANSIENT, file.toString());
    assertThat(store.putIfAbsent(file, new byte[] {7})).isFalse();
    assertThat(store.readAll(file)).containsExactly(7);
  }

  @ParameterizedTest
  @ValueSource(ints = {16 << 20, (16 << 20) + 5})
  void aResumableUploadCarriesOnAfterEachOfItsRequestsFailedOnce(int size) {
    byte[] content = new byte[size];
    new Random(size).nextBytes(content);
    front.answer(CHUNK.negate(), 1, GcsServer.error(503, "injected"));
    front.answer(CHUNK, 1, GcsServer.error(429, "injected"));
    front.loseReply(CHUNK);
    front.answer(LAST_CHUNK, 1, GcsServer.error(503, "injected"));
    front.loseReply(LAST_CHUNK);

    try (ObjectWriter writer = store.create(file)) {
      ByteBuffer bytes = ByteBuffer.wrap(content);
      persist(() -> writer.write(bytes));
      persist(writer::finish);
    }

    assertThat(Arrays.mismatch(store.readAll(file), content)).isEqualTo(-1);
  }

  @Test
  void chunksFitTheWritersMemory() {
    byte[] content = new byte[3 << 20];
    new Random(0).nextBytes(content);

    try (ObjectWriter writer = store.create(file, 1_300_000)) {
      writer.write(ByteBuffer.wrap(content));
      writer.finish();
    }

    assertThat(front.traffic()).allMatch(exchange -> exchange.bytes() < 1_300_000 / 2);
    assertThat(Arrays.mismatch(store.readAll(file), content)).isEqualTo(-1);
  }

  @Test
  void aFailedUploadDoesNotShowItsAddress() {
    front.answer(CHUNK, 1, GcsServer.error(403, "injected"));

    try (ObjectWriter writer = store.create(file)) {
      assertFails(
          () -> writer.write(ByteBuffer.allocate(9 << 20)),
          Kind.PERMANENT,
          file.toString(),
          "roles/storage.objectUser");
    }
  }

  @Test
  void aReplyThatIsCutShortIsTransient() {
    store.putIfAbsent(file, new byte[10]);
    front.alter(ANY, 1, reply -> new Response(reply.status(), reply.headers(), new byte[4]));

    assertFails(
        () -> store.read(file, 0, ByteBuffer.allocate(10)), Kind.TRANSIENT, file.toString());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "<html>Welcome</html>", "{\"items\": [", "{\"kind\": \"storage#objects\""})
  void aReplyThatIsNoWholeListingIsNotTakenForAnEmptyOne(String body) {
    front.answer(ANY, 1, Response.of(200, body).with("content-type", "application/json"));

    assertFails(() -> store.listFolders(file), Kind.TRANSIENT, file.toString());
  }

  @Test
  void aListingThatBreaksOrNeverEndsFails() {
    Response unfinished = Response.of(200, "{\"nextPageToken\": \"next\"}");
    front.answer(ANY, 3, unfinished);
    front.answer(ANY, 1, GcsServer.error(404, "injected"));

    assertFails(() -> store.listFolders(file), Kind.PERMANENT, "in a circle");
    assertFails(() -> store.listFolders(file), Kind.PERMANENT, file.toString());
  }

  @ParameterizedTest
  @ValueSource(ints = {200, 404})
  void aBatchThatWasNotCarriedOutDeletesNothing(int status) {
    front.answer(ANY, 1, Response.of(status, "").with("content-type", "text/html"));

    assertThat(store.delete(List.of(file))).containsOnlyKeys(file);
  }

  @Test
  void aMissingBucketIsNotAMissingObject() {
    Location lost = Location.parse("gs://no-such-bucket/table");

    assertFails(() -> store.stat(lost), Kind.PERMANENT, lost.toString(), "bucket does not exist");
    assertFails(
        () -> store.listFolders(lost), Kind.PERMANENT, lost.toString(), "bucket does not exist");
  }

  @Test
  void aWrongTokenIsRejectedWithoutBeingShown() {
    ObjectStore stranger = openWith(Map.of("google_storage_token", GcsServer.TOKEN + "-wrong"));

    assertFails(
        () -> stranger.stat(file), Kind.PERMANENT, file.toString(), "rejected the credentials");
  }

  @Test
  void missingOrDamagedCredentialsSayWhatToDo(@TempDir Path directory) {
    ObjectStore missing =
        GcsStore.open(
            Map.of("google_base_url", front.endpoint()),
            Map.of("GOOGLE_APPLICATION_CREDENTIALS", directory.resolve("none").toString()));
    ObjectStore damaged =
        openWith(
            Map.of(
                "google_storage_token", "", "google_service_account_key", "{" + GcsServer.TOKEN));

    assertFails(
        () -> missing.stat(file),
        Kind.PERMANENT,
        file.toString(),
        "google_application_credentials",
        "gcloud auth");
    assertFails(
        () -> damaged.stat(file), Kind.PERMANENT, file.toString(), "google_service_account_key");
    assertThat(front.requests(ANY)).isEmpty();
  }

  @Test
  void anEndpointThatNeverAnsweredFailsAtOnceAndOneThatWentAwayIsWorthAnotherTry() {
    ObjectStore late = openWith(Map.of());
    assertThat(store.stat(file)).isEmpty();
    server.close();

    assertFails(() -> store.stat(file), Kind.TRANSIENT, file.toString(), "check google_base_url");
    assertFails(() -> late.stat(file), Kind.PERMANENT, file.toString(), "check google_base_url");
  }

  @Test
  void aMisspeltOptionIsRefused() {
    assertThatThrownBy(() -> openWith(Map.of("google_servce_account", "x")))
        .hasMessageContaining("google_servce_account is not supported");
  }

  @Test
  void namesThatWouldAliasAnotherObjectAreNotListedThroughACallersClient() {
    GcsOptions options = new GcsOptions(server.storageOptions(), Map.of());
    Storage client = GcsClients.build(options, GcsClients.transport(options), file);
    Stream.of("table/", "table/file", "table//file", "table/x/../file")
        .forEach(name -> client.create(BlobInfo.newBuilder(file.authority(), name).build()));

    assertThat(new GcsStore(client).list(file.parent()))
        .extracting(ObjectInfo::location)
        .containsExactly(file);
  }

  @Test
  void theModuleIsFoundAndServesBothSpellings() {
    Map<String, StoreFactory> factories =
        Guice.createInjector(ServiceLoader.load(Module.class))
            .getInstance(new Key<Map<String, StoreFactory>>() {});
    ObjectStore found = factories.get("gcs").open(new Settings(server.storageOptions(), true));
    Location alias = new Location("gcs", file.authority(), file.path());

    assertThat(factories).containsOnlyKeys("gs", "gcs");
    assertThat(found.putIfAbsent(alias, new byte[1])).isTrue();
    assertThat(store.stat(found.canonical(alias)).map(ObjectInfo::location)).contains(file);
  }

  private ObjectStore openWith(Map<String, String> changes) {
    Map<String, String> options = new HashMap<>(server.storageOptions());
    options.putAll(changes);
    return GcsStore.open(options, Map.of());
  }

  private static void assertFails(Runnable call, Kind kind, String... phrases) {
    assertThatThrownBy(call::run)
        .hasMessageContainingAll(phrases)
        .hasMessageNotContaining("\n")
        .isInstanceOfSatisfying(
            StorageException.class,
            e -> {
              assertThat(e.kind()).isEqualTo(kind);
              for (Throwable link = e; link != null; link = link.getCause()) {
                assertThat(link + Arrays.toString(link.getSuppressed()))
                    .doesNotContain(GcsServer.TOKEN, "upload_id");
              }
            });
  }

  private static void persist(Runnable call) {
    for (int attempt = 1; ; attempt++) {
      try {
        call.run();
        return;
      } catch (StorageException e) {
        if (e.kind() != Kind.TRANSIENT || attempt == 10) {
          throw e;
        }
      }
    }
  }
}

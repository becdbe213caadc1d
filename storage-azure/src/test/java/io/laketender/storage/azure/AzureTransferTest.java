package io.laketender.storage.azure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import io.laketender.core.storage.StorageException;
import io.laketender.core.storage.StorageException.Kind;
import io.laketender.testsupport.stores.AzureServer;
import io.laketender.testsupport.stores.HttpFront;
import io.laketender.testsupport.stores.Request;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Uploads, copies and deletes on Azurite, with and without faults. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class AzureTransferTest {
  private static final int MEBIBYTE = 1 << 20;
  private static final byte[] CONTENT = new byte[5 * MEBIBYTE + 3];
  private static final Predicate<Request> BLOCK =
      request -> request.parameter("blockid").isPresent();
  private static final Predicate<Request> COPY =
      request -> request.header("x-ms-copy-source").isPresent();

  private AzureServer server;
  private HttpFront front;
  private ObjectStore store;
  private Location source;
  private Location folder;

  @BeforeAll
  void start() {
    new Random(1).nextBytes(CONTENT);
    server = new AzureServer();
    front = server.front();
    source = server.root().resolve("source é%20+");
    try (ObjectStore setup = AzureStore.open(server.storageOptions(), Map.of())) {
      setup.putIfAbsent(source, CONTENT);
    }
  }

  @BeforeEach
  void open() {
    front.reset();
    server.copyBlocks(false);
    folder = server.root().resolve(UUID.randomUUID().toString());
    store = AzureStore.open(server.storageOptions(), Map.of());
  }

  @AfterEach
  void everyFaultStruck() {
    store.close();
    assertThat(front.faultsAreSpent()).isTrue();
  }

  @AfterAll
  void stop() {
    Optional.ofNullable(server).ifPresent(AzureServer::close);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLargeRangeIsCopiedByTheService(boolean withSignature) {
    server.copyBlocks(true);
    if (withSignature) {
      reopenWith("sas_token", "?" + AzureServer.sasToken());
    }

    byte[] copy = copyAfterFirstBytes();

    assertThat(copy).isEqualTo(CONTENT);
    assertThat(front.requests(COPY)).hasSize(1);
    assertThat(front.bytesMoved() - copy.length).isLessThan(1000);
  }

  @Test
  void aRangeBeyondItsSourceIsNotCopiedShort() {
    server.copyBlocks(true);
    try (ObjectWriter writer = store.create(folder.resolve("copy"))) {
      writer.append(store, source, 1, CONTENT.length);
      assertThatThrownBy(writer::finish).hasMessageContainingAll(source.toString(), "shorter");
    }
  }

  @Test
  void aServiceThatWillNotCopyIsAskedOnce() {
    front.answer(COPY, 1, AzureServer.error(403, "CannotVerifyCopySource"));

    assertThat(copyAfterFirstBytes()).isEqualTo(CONTENT);
    assertThat(copyAfterFirstBytes()).isEqualTo(CONTENT);
    assertThat(front.requests(COPY)).hasSize(1);
  }

  @Test
  void anUploadKeepsToItsMemoryAndCarriesOnAfterFailures() {
    Location file = folder.resolve("file");
    front.answer(BLOCK, 2, AzureServer.error(503, "ServerBusy"));
    front.loseReply(request -> request.parameter("comp").equals(Optional.of("blocklist")));
    ByteBuffer bytes = ByteBuffer.wrap(CONTENT);

    try (ObjectWriter writer = store.create(file, 2 * MEBIBYTE)) {
      for (int failure = 0; failure < 2; failure++) {
        assertFails(Kind.TRANSIENT, () -> writer.write(bytes));
        assertThat(writer.size()).isEqualTo(bytes.position()).isEqualTo(MEBIBYTE);
      }
      writer.write(bytes);
      assertFails(Kind.TRANSIENT, writer::finish);
      writer.finish();
    }

    assertThat(front.requests(BLOCK))
        .hasSize(6 + 2)
        .allMatch(block -> block.header("content-md5").isPresent());
    assertThat(store.readAll(file)).isEqualTo(CONTENT);
  }

  @Test
  void aBatchOfDeletesIsOneRequestWithAnAnswerForEachBlob() {
    List<Location> files =
        List.of(folder.resolve("a é%20+"), folder.resolve("held"), folder.resolve("missing"));
    files.subList(0, 2).forEach(file -> store.putIfAbsent(file, new byte[1]));
    server.takeSnapshot(files.get(1));
    front.reset();

    Map<Location, StorageException> refused = store.delete(files);

    assertThat(front.traffic()).hasSize(1);
    assertThat(refused).containsOnlyKeys(files.get(1));
    assertThat(refused.get(files.get(1))).hasMessageContaining("snapshots");
    assertThat(store.list(folder).map(ObjectInfo::location)).containsExactly(files.get(1));
  }

  @Test
  void theFoldersOfAHierarchicalNamespaceAreNoObjects() {
    Location empty = folder.resolve("empty");
    server.makeFolder(empty);

    assertThat(store.stat(empty)).isEmpty();
    assertThat(store.list(folder)).isEmpty();
    store.removeIfEmpty(empty);
    assertThat(store.putIfAbsent(empty, new byte[0])).isTrue();
  }

  @Test
  void aMissingContainerIsNotAMissingBlob() {
    Location file = Location.parse("az://other/file");

    assertThatThrownBy(() -> store.stat(file)).hasMessageContaining("container does not exist");
    assertThatThrownBy(() -> store.list(file).count())
        .hasMessageContaining("container does not exist");
    assertThat(store.delete(List.of(file))).containsOnlyKeys(file);
  }

  @ParameterizedTest
  @CsvSource({
    "account_key, d3JvbmctU0VDUkVU",
    "sas_token, sv=2019-12-12&ss=b&srt=sco&sp=r&se=2100-01-01&sig=d3JvbmctU0VDUkVU"
  })
  void wrongCredentialsFailAtOnceAndAreNotShown(String key, String value) {
    reopenWith(key, value);

    assertThatThrownBy(() -> store.readAll(source))
        .hasMessageContainingAll(source.toString(), "credentials")
        .satisfies(
            failure ->
                assertThat(failure.toString() + failure.getCause()).doesNotContain("d3Jvbmc"));
    assertFails(Kind.PERMANENT, () -> store.list(folder).count());
  }

  private byte[] copyAfterFirstBytes() {
    Location file = folder.resolve("copy");
    try (ObjectWriter writer = store.create(file)) {
      writer.write(ByteBuffer.wrap(CONTENT, 0, 10));
      writer.append(store, source, 10, 90);
      writer.append(store, source, 100, CONTENT.length - 100);
      writer.finish();
    }
    return store.readAll(file);
  }

  private void reopenWith(String credentials, String value) {
    Map<String, String> options = new HashMap<>(server.storageOptions());
    options.remove("azure_storage_account_key");
    options.put(credentials, value);
    store.close();
    store = AzureStore.open(options, Map.of());
  }

  static void assertFails(Kind kind, Runnable call) {
    assertThatThrownBy(call::run)
        .isInstanceOfSatisfying(
            StorageException.class, e -> assertThat(e.kind()).as(e.toString()).isEqualTo(kind));
  }
}

package io.laketender.storage.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import io.laketender.core.storage.StorageException;
import io.laketender.core.storage.StorageException.Kind;
import io.laketender.testsupport.stores.HttpFront;
import io.laketender.testsupport.stores.Request;
import io.laketender.testsupport.stores.S3Server;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;

/** A server for each test class, and a fresh store and folder for each test. */
abstract class S3Fixture {
  static final int MEBIBYTE = 1 << 20;
  static final Predicate<Request> ANY = request -> true;
  static final Predicate<Request> PART = request -> request.parameter("partNumber").isPresent();
  static final Predicate<Request> COPY = request -> request.header("x-amz-copy-source").isPresent();
  static final Predicate<Request> START = request -> request.parameter("uploads").isPresent();
  static final Predicate<Request> COMPLETE =
      request -> request.is("POST") && request.parameter("uploadId").isPresent();

  static S3Server server;
  static HttpFront front;

  final Location folder = server.root().resolve(UUID.randomUUID().toString());
  final Location file = folder.resolve("file");
  final Location source = folder.resolve("source");
  ObjectStore store = S3Store.open(server.storageOptions(), Map.of());

  @BeforeAll
  static void start() {
    server = S3Server.start();
    front = server.front();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @AfterEach
  void reset() {
    boolean spent = front.faultsAreSpent();
    front.reset();
    store.close();
    assertThat(spent).as("every fault struck").isTrue();
  }

  void reopenWith(Map<String, String> changes) {
    Map<String, String> options = new HashMap<>(server.storageOptions());
    options.putAll(changes);
    store.close();
    store = S3Store.open(options, Map.of());
  }

  byte[] put(Location location, int size) {
    byte[] content = new byte[size];
    new Random(size).nextBytes(content);
    try (ObjectWriter writer = store.create(location)) {
      writer.write(ByteBuffer.wrap(content));
      writer.finish();
    }
    return content;
  }

  void assertFileHolds(byte[] content) {
    assertThat(Arrays.mismatch(store.readAll(file), content)).as("first wrong byte").isEqualTo(-1);
  }

  static void assertFails(Runnable call, Kind kind, String... phrases) {
    assertThatThrownBy(call::run)
        .hasMessageContainingAll(phrases)
        .hasMessageNotContaining("\n")
        .isInstanceOfSatisfying(
            StorageException.class,
            e -> {
              assertThat(e.kind()).isEqualTo(kind);
              for (Throwable link = e; link != null; link = link.getCause()) {
                assertThat(link.toString())
                    .doesNotContain(S3Server.SECRET_KEY, S3Server.ACCESS_KEY);
              }
            });
  }
}

package io.laketender.storage.s3;

import static io.laketender.storage.s3.S3Fixture.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import io.laketender.core.storage.StorageException.Kind;
import io.laketender.testsupport.stores.SilentServer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class S3SilenceTest {
  private static final Location FILE = Location.parse("s3://bucket/file");
  private static final String HALF_A_REPLY = "HTTP/1.1 200 OK\r\nContent-Length: 10\r\n\r\n12345";

  private final SilentServer server = new SilentServer();

  @AfterEach
  void stop() throws IOException {
    server.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", HALF_A_REPLY})
  void aReplyThatStallsTimesOut(String said) {
    server.sayFirst(said);

    try (ObjectStore store = open("300ms")) {
      assertFails(() -> store.read(FILE, 0, ByteBuffer.allocate(10)), Kind.TRANSIENT, "silent");
    }
  }

  @Test
  void anUploadThatIsNotTakenTimesOut() {
    try (ObjectStore store = open("300ms");
        ObjectWriter writer = store.create(FILE)) {
      writer.write(ByteBuffer.allocate(5 << 20));

      assertFails(writer::finish, Kind.TRANSIENT, "silent");
    }
  }

  /** The larger read is made in pieces, on other threads. */
  @ParameterizedTest
  @ValueSource(ints = {10, 16 << 20})
  void anInterruptEndsTheWait(int length) {
    server.interruptCallerOnRequest();

    try (ObjectStore store = open("60m")) {
      ByteBuffer target = ByteBuffer.allocate(length);
      assertFails(() -> store.read(FILE, 0, target), Kind.TRANSIENT, "interrupted");
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  private ObjectStore open(String timeout) {
    return S3Store.open(
        Map.of(
            "aws_endpoint",
            server.endpoint(),
            "aws_access_key_id",
            "key",
            "aws_secret_access_key",
            "secret",
            "timeout",
            timeout),
        Map.of());
  }
}

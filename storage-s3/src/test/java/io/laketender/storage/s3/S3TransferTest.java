package io.laketender.storage.s3;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectWriter;
import io.laketender.core.storage.StorageException;
import io.laketender.core.storage.StorageException.Kind;
import io.laketender.testsupport.stores.Response;
import io.laketender.testsupport.stores.S3Server;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class S3TransferTest extends S3Fixture {
  @Test
  void aSmallObjectTakesOneRequestEachWay() {
    put(file, 1000);
    store.readAll(file);

    assertThat(front.requests(ANY))
        .extracting(request -> request.method())
        .containsExactly("PUT", "GET");
  }

  @Test
  void aLargeReadIsSplit() {
    byte[] content = put(file, 17 * MEBIBYTE);
    front.reset();
    ByteBuffer target = ByteBuffer.allocate(content.length - 5);
    store.read(file, 5, target);

    assertThat(target.flip().mismatch(ByteBuffer.wrap(content, 5, content.length - 5)))
        .isEqualTo(-1);
    assertThat(front.requests(ANY)).hasSize(3);
  }

  @Test
  void adjacentRangesAreJoinedAndCopiedByTheServer() {
    byte[] content = put(source, 6 * MEBIBYTE);
    front.reset();
    appendSourceInSixRanges();

    assertThat(front.requests(COPY)).hasSize(1);
    assertThat(front.bytesMoved()).isLessThan(5000);
    assertFileHolds(content);
  }

  @Test
  void aCopyAsksForItsSourcesSizeOnlyIfNoReadHasReachedItsEnd() {
    byte[] content = put(source, 6 * MEBIBYTE);
    front.reset();
    store.read(source, content.length - 2, ByteBuffer.allocate(1));
    appendSourceInSixRanges();
    assertThat(front.requests(request -> request.is("HEAD"))).hasSize(1);

    front.reset();
    store.read(source, content.length - 1, ByteBuffer.allocate(1));
    appendSourceInSixRanges();

    assertThat(front.requests(request -> request.is("HEAD"))).isEmpty();
    assertFileHolds(content);
  }

  @Test
  void withoutServerSideCopyRangesPassThroughTheClient() {
    byte[] content = put(source, 6 * MEBIBYTE);
    reopenWith(Map.of("aws_server_side_copy", "false"));
    appendSourceInSixRanges();

    assertThat(front.requests(COPY)).isEmpty();
    assertFileHolds(content);
  }

  @Test
  void aFewWrittenBytesCostOneRangeAndNotAllThatFollow() {
    put(source, 6 * MEBIBYTE);
    try (ObjectWriter writer = store.create(file)) {
      writer.write(ByteBuffer.allocate(64));
      for (int i = 0; i < 3; i++) {
        writer.append(store, source, 0, 6 * MEBIBYTE);
      }
      writer.finish();
    }

    assertThat(front.requests(COPY)).hasSize(2);
  }

  @Test
  void aWriterWithMemoryForOnePartSendsItBeforeItTakesMore() {
    byte[] content = put(source, 6 * MEBIBYTE);
    front.reset();
    front.delayEachRequest(Duration.ofMillis(100));

    try (ObjectWriter writer = store.create(file, 5 * MEBIBYTE)) {
      writer.write(ByteBuffer.wrap(content));
      assertThat(front.requests(PART)).hasSize(1);
      writer.append(store, source, 0, content.length);
      writer.finish();
    }

    assertThat(front.traffic()).allMatch(exchange -> exchange.bytes() <= 5 * MEBIBYTE);
    assertFileHolds(ByteBuffer.allocate(2 * content.length).put(content).put(content).array());
  }

  @Test
  void aWriteCarriesOnAfterEachOfItsRequestsFailedOnce() {
    byte[] content = put(source, 12 * MEBIBYTE);
    Response slowDown = S3Server.error(503, "SlowDown");
    front.answer(START, 1, slowDown);
    front.answer(COPY, 1, slowDown);
    front.answer(PART.and(COPY.negate()), 2, slowDown);
    front.loseReply(PART);
    front.answer(request -> request.is("GET"), 1, slowDown);
    front.answer(COMPLETE, 1, S3Server.error(200, "InternalError"));
    front.loseReply(COMPLETE);

    try (ObjectWriter writer = store.create(file)) {
      for (int i = 0; i < 2; i++) {
        ByteBuffer bytes = ByteBuffer.wrap(content);
        persist(() -> writer.write(bytes));
      }
      persist(() -> writer.append(store, source, 0, content.length));
      persist(writer::finish);
    }

    assertFileHolds(
        ByteBuffer.allocate(3 * content.length).put(content).put(content).put(content).array());
  }

  @Test
  void anUploadThatVanishedIsNotMistakenForAnOlderObjectOfTheSameSize() {
    put(file, 6 * MEBIBYTE);
    front.answer(COMPLETE, 1, S3Server.error(404, "NoSuchUpload"));

    assertFails(() -> put(file, 6 * MEBIBYTE), Kind.PERMANENT, file.toString(), "NoSuchUpload");
  }

  @Test
  void aFailedUploadIsAbortedEvenOnAnInterruptedThread() {
    front.answer(PART, 1, S3Server.error(403, "AccessDenied"));
    try (ObjectWriter writer = store.create(file)) {
      writer.write(ByteBuffer.allocate(11 * MEBIBYTE));
      assertFails(writer::finish, Kind.PERMANENT, "access is denied");
      assertThat(server.openUploads()).isOne();
      Thread.currentThread().interrupt();
    }

    assertThat(Thread.interrupted()).isTrue();
    assertThat(server.openUploads()).isZero();
    assertThat(store.stat(file)).isEmpty();
  }

  @Test
  void encryptionIsAskedForOnEveryKindOfWrite() {
    reopenWith(Map.of("aws_sse_kms_key_id", "key-1", "aws_sse_bucket_key_enabled", "TRUE"));
    front.answer(ANY, 3, S3Server.error(503, "SlowDown"));
    List.<Runnable>of(
            () -> put(file, 1),
            () -> put(file, 6 * MEBIBYTE),
            () -> store.putIfAbsent(file, new byte[1]))
        .forEach(write -> assertFails(write, Kind.TRANSIENT, "SlowDown"));

    assertThat(front.requests(START.or(request -> request.is("PUT"))))
        .hasSize(3)
        .allSatisfy(
            request ->
                assertThat(request.headers())
                    .containsEntry("x-amz-server-side-encryption", "aws:kms")
                    .containsEntry("x-amz-server-side-encryption-aws-kms-key-id", "key-1")
                    .containsEntry("x-amz-server-side-encryption-bucket-key-enabled", "true"));
  }

  @Test
  void keysThatWouldAliasAnotherObjectAreNotListed() {
    String contents =
        Stream.of("t/", "t/a", "t//a", "t/x/", "t/x/../a", "t/./a")
            .map(
                key ->
                    "<Contents><Key>"
                        + key
                        + "</Key><Size>0</Size><LastModified>2026-01-01T00:00:00Z</LastModified></Contents>")
            .collect(Collectors.joining());
    front.answer(
        ANY,
        1,
        Response.of(
            200,
            "<ListBucketResult><IsTruncated>false</IsTruncated>"
                + contents
                + "</ListBucketResult>"));

    assertThat(store.list(Location.parse("s3a://bucket/t")))
        .extracting(ObjectInfo::location)
        .containsExactly(Location.parse("s3a://bucket/t/a"));
  }

  private void appendSourceInSixRanges() {
    try (ObjectWriter writer = store.create(file)) {
      for (long i = 0; i < 6; i++) {
        writer.append(store, source, i * MEBIBYTE, MEBIBYTE);
      }
      writer.finish();
    }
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

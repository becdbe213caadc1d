package io.laketender.storage.s3;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.StorageException;
import io.laketender.core.storage.StorageException.Kind;
import io.laketender.testsupport.stores.Response;
import io.laketender.testsupport.stores.S3Server;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class S3FailureTest extends S3Fixture {
  @ParameterizedTest
  @CsvSource({
    "503,SlowDown",
    "500,InternalError",
    "429,TooManyRequests",
    "409,ConditionalRequestConflict",
    "400,RequestTimeout",
    "400,ThrottlingException",
    "403,RequestTimeTooSkewed",
    "520,Unknown"
  })
  void aPassingRefusalIsTransientAndTheClientDoesNotRetry(int status, String code) {
    front.answer(ANY, 1, S3Server.error(status, code));

    assertFails(() -> store.readAll(file), Kind.TRANSIENT, file.toString(), code);
    assertThat(front.requests(ANY)).hasSize(1);
  }

  @Test
  void aCommitWhoseReplyIsLostIsTransientAndCanBeReadBack() {
    front.loseReply(request -> request.is("PUT") && request.path().endsWith("/file"));

    assertFails(() -> store.putIfAbsent(file, new byte[] {7}), Kind.TRANSIENT, file.toString());
    assertThat(store.putIfAbsent(file, new byte[] {7})).isFalse();
    assertFileHolds(new byte[] {7});
  }

  @ParameterizedTest
  @CsvSource({"200,2", "501,1"})
  void aServerWithoutConditionalWritesIsRefusedBeforeTheCommit(int status, int requests) {
    front.answer(request -> request.is("PUT"), requests, Response.of(status, ""));

    assertFails(
        () -> store.putIfAbsent(file, new byte[1]),
        Kind.PERMANENT,
        file.toString(),
        "If-None-Match");
    assertThat(store.list(folder)).isEmpty();
  }

  @Test
  void conditionalWritesAreTriedOnlyOnce() {
    store.putIfAbsent(source, new byte[1]);
    front.reset();
    store.putIfAbsent(file, new byte[1]);

    assertThat(front.requests(ANY)).hasSize(1);
  }

  @Test
  void theCheckOfConditionalWritesLeavesItsDeleteToTheCaller() {
    List<Location> discarded = new ArrayList<>();

    store.checkPutIfAbsent(file, discarded::add);

    assertThat(store.list(folder).map(ObjectInfo::location)).hasSize(1).isEqualTo(discarded);
  }

  @Test
  void eachKeyOfABatchFailsInItsOwnWay() {
    front.answer(
        ANY,
        1,
        Response.of(
            200,
            "<DeleteResult><Deleted><Key>"
                + folder.path()
                + "/third</Key></Deleted><Error><Key>"
                + file.path()
                + "</Key><Code>SlowDown</Code></Error><Error><Key>"
                + source.path()
                + "</Key><Code>AccessDenied</Code></Error></DeleteResult>"));

    Map<Location, StorageException> failures =
        store.delete(List.of(file, source, folder.resolve("third")));

    assertThat(failures).containsOnlyKeys(file, source);
    assertThat(failures.get(file).kind()).isEqualTo(Kind.TRANSIENT);
    assertThat(failures.get(source).kind()).isEqualTo(Kind.PERMANENT);
  }

  @Test
  void aRefusedBatchFailsEveryKeyByName() {
    front.answer(ANY, 1, S3Server.error(503, "SlowDown"));

    assertThat(store.delete(List.of(file, source)))
        .hasSize(2)
        .allSatisfy(
            (location, failure) ->
                assertThat(failure).hasMessageStartingWith(location + ": S3 answered SlowDown"));
  }

  @Test
  void aServerThatIgnoresRangesIsNotBelieved() {
    front.answer(ANY, 1, Response.of(200, "the whole object"));

    assertFails(
        () -> store.read(file, 4, ByteBuffer.allocate(5)),
        Kind.PERMANENT,
        "ignores the Range header");
  }

  @Test
  void aMissingBucketIsNotAMissingObject() {
    Location lost = Location.parse("s3://no-such-bucket/table");

    assertFails(() -> store.stat(lost), Kind.PERMANENT, lost.toString(), "bucket does not exist");
    assertFails(
        () -> store.listFolders(lost), Kind.PERMANENT, lost.toString(), "bucket does not exist");
    assertFails(
        () -> store.readAll(lost), Kind.PERMANENT, lost.toString(), "bucket does not exist");
  }

  @Test
  void aWrongSecretIsRejectedWithoutBeingShown() {
    reopenWith(Map.of("aws_secret_access_key", S3Server.SECRET_KEY + "-wrong"));

    assertFails(
        () -> store.readAll(file), Kind.PERMANENT, file.toString(), "rejected the credentials");
    assertFails(() -> store.stat(file), Kind.PERMANENT, file.toString(), "check the credentials");
  }

  @Test
  void missingCredentialsSayWhereToPutThem() {
    reopenWith(
        Map.of(
            "aws_access_key_id",
            "",
            "aws_secret_access_key",
            "",
            "aws_profile",
            "laketender-no-such-profile"));

    assertFails(() -> store.stat(file), Kind.PERMANENT, file.toString(), "AWS_ACCESS_KEY_ID");
    assertThat(front.requests(ANY)).isEmpty();
  }

  @Test
  void anEndpointThatNeverAnsweredFailsAtOnceAndOneThatWentAwayIsWorthAnotherTry() {
    Map<String, String> options;
    try (S3Server leaving = S3Server.start()) {
      options = leaving.storageOptions();
      reopenWith(options);
      assertThat(store.stat(file)).isEmpty();
    }
    assertFails(() -> store.stat(file), Kind.TRANSIENT, file.toString(), "check aws_endpoint");

    reopenWith(options);
    assertFails(() -> store.stat(file), Kind.PERMANENT, file.toString(), "check aws_endpoint");
  }
}

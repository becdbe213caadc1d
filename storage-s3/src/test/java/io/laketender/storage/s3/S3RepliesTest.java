package io.laketender.storage.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectWriter;
import io.laketender.core.storage.StorageException.Kind;
import io.laketender.testsupport.stores.Response;
import io.laketender.testsupport.stores.S3Server;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Replies that could be mistaken for success. */
class S3RepliesTest extends S3Fixture {
  private static final String CUT =
      "<ListBucketResult><IsTruncated>true</IsTruncated>%s</ListBucketResult>";

  @ParameterizedTest
  @CsvSource({"404,NotFound", "404,NoSuchKey", "405,MethodNotAllowed", "501,NotImplemented"})
  void aBulkDeleteThatIsNotRoutedFailsAndNamesTheWayOut(int status, String code) {
    front.answer(ANY, 1, S3Server.error(status, code));

    assertDeleteFails(Kind.PERMANENT, "aws_disable_bulk_delete=true");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "<html/>", "<DeleteResult><Deleted><Key>x</Key></Deleted></DeleteResult>"})
  void aKeyThatTheReplyDoesNotNameIsNotDeleted(String body) {
    front.answer(ANY, 1, Response.of(200, body));

    assertDeleteFails(Kind.TRANSIENT, "does not name it");
  }

  @Test
  void withoutBulkDeletesOnlyAMissingKeyCountsAsDeleted() {
    reopenWith(Map.of("aws_disable_bulk_delete", "true"));
    put(file, 1);
    front.answer(ANY, 1, S3Server.error(404, "NotFound"));
    front.answer(ANY, 1, S3Server.error(404, "NoSuchKey"));

    assertDeleteFails(Kind.PERMANENT, "404 to a delete");
    assertThat(store.delete(List.of(source))).isEmpty();
    assertThat(store.delete(List.of(file))).isEmpty();

    assertThat(store.deleteBatchSize()).isOne();
    assertThat(store.stat(file)).isEmpty();
    assertThat(front.requests(request -> request.is("POST"))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "'',1",
    "<NextContinuationToken></NextContinuationToken>,1",
    "<NextContinuationToken>same</NextContinuationToken>,2"
  })
  void aListingThatIsCutShortForGoodFails(String token, int requests) {
    front.answer(ANY, requests, Response.of(200, CUT.formatted(token)));

    assertFails(() -> store.listFolders(folder), Kind.PERMANENT, "cut the listing short");
  }

  @Test
  void anEmptyTokenOnTheLastPageEndsTheListing() {
    put(file, 1);
    front.reset();
    front.alter(
        ANY,
        1,
        page ->
            Response.of(
                200,
                new String(page.body(), UTF_8)
                    .replace("</IsTruncated>", "</IsTruncated><NextContinuationToken/>")));

    assertThat(store.list(folder)).hasSize(1);
    assertThat(front.requests(ANY)).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"200,'',TRANSIENT", "200,<html/>,TRANSIENT", "404,'',PERMANENT"})
  void whatIsNoListingIsNotTakenForAnEmptyOne(int status, String body, Kind kind) {
    front.answer(ANY, 1, Response.of(status, body));

    assertFails(() -> store.listFolders(folder), kind, "check aws_endpoint");
  }

  @Test
  void deletingWhatAKilledUploadLeftAbortsItAndNoOther() {
    store.create(file).write(ByteBuffer.allocate(6 * MEBIBYTE));
    List<Location> leftovers = store.list(folder).map(ObjectInfo::location).toList();

    try (ObjectWriter live = store.create(source)) {
      live.write(ByteBuffer.allocate(6 * MEBIBYTE));
      front.answer(request -> request.is("DELETE"), 1, S3Server.error(403, "AccessDenied"));
      assertThat(store.delete(leftovers)).as("the record stays with its upload").hasSize(1);
      assertThat(server.openUploads()).isEqualTo(2);

      assertThat(store.delete(leftovers)).isEmpty();
      assertThat(server.openUploads()).isOne();
      live.finish();
    }

    assertThat(leftovers)
        .singleElement()
        .matches(left -> left.name().startsWith(".tmp-laketender-file"));
    assertThat(store.list(folder)).extracting(ObjectInfo::location).containsExactly(source);
  }

  private void assertDeleteFails(Kind kind, String phrase) {
    List<Location> objects = List.of(file);
    assertFails(
        () -> {
          throw store.delete(objects).get(file);
        },
        kind,
        file.toString(),
        phrase);
  }
}

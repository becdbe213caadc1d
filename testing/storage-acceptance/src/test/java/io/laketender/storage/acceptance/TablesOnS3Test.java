package io.laketender.storage.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.Laketender;
import io.laketender.core.option.Options;
import io.laketender.core.storage.Location;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceJudge;
import io.laketender.testsupport.stores.HttpFront;
import io.laketender.testsupport.stores.Request;
import io.laketender.testsupport.stores.Response;
import io.laketender.testsupport.stores.S3Server;
import io.laketender.testsupport.stores.TestServer;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Here Lance itself writes to the server before, and reads and writes after. */
class TablesOnS3Test extends TablesOnStore {
  private static final Predicate<Request> COMMIT =
      request -> request.is("PUT") && request.path().endsWith(".manifest");

  private final S3Server server = S3Server.start();
  private final HttpFront front = server.front();
  private Location table;
  private LanceJudge lance;

  @Override
  TestServer startServer(Path state) {
    return server;
  }

  @BeforeEach
  void chooseTable() {
    table = server.root().resolve(UUID.randomUUID() + ".lance");
    lance = LanceJudge.of(table.toString(), server.storageOptions());
  }

  @AfterEach
  void everyFaultStruck() {
    boolean spent = front.faultsAreSpent();
    front.reset();
    assertThat(spent).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"s3", "s3a"})
  void lanceCarriesOnWithTheOptimizedTable(String scheme) {
    var rows = neglect(lance).scan();

    site.optimize(new Location(scheme, table.authority(), table.path()), Site.KEEP_NO_HISTORY);

    assertThat(lance.scanAndTake()).isEqualTo(rows);
    assertThat(lance.versions()).hasSize(1);
    assertThat(site.files(table.resolve("data"))).hasSize(1);
    assertThat(lance.append(Batches.sample(500, 10)).delete("id = 1").compact().scanAndTake())
        .hasSize(rows.size() + 9);
  }

  @Test
  void aCommitWhoseReplyIsLostCountsOnce() {
    var rows = neglect(lance).scan();
    long version = lance.version();
    front.loseReply(COMMIT);

    assertThat(site.optimize(table, Options.none()).compaction().tables().get(0).rewrites())
        .hasSize(1);

    assertThat(lance.version()).isEqualTo(version + 1);
    assertThat(lance.scanAndTake()).isEqualTo(rows);
    assertThat(lance.fragmentRows()).hasSize(1);
  }

  @Test
  void throttlingOfEveryKindOfRequestIsRiddenOut() {
    var rows = neglect(lance).scan();
    for (Predicate<Request> kind :
        List.<Predicate<Request>>of(
            COMMIT,
            request -> request.parameter("list-type").isPresent(),
            request -> request.parameter("delete").isPresent(),
            request -> request.is("GET") && request.path().contains("/data/"),
            request -> request.is("PUT") && request.path().contains("/data/"))) {
      front.answer(kind, 2, S3Server.error(503, "SlowDown"));
    }

    site.optimize(table, Site.KEEP_NO_HISTORY);

    assertThat(lance.scanAndTake()).isEqualTo(rows);
    assertThat(site.files(table.resolve("data"))).hasSize(1);
  }

  @Test
  void aDeniedCommitFailsTheTableAndLeavesItAsItWas() {
    neglect(lance);
    List<String> before = site.files(table);
    front.answer(COMMIT, 1, S3Server.error(403, "AccessDenied"));

    assertThat(site.tender().open(table.toString()).compact(Options.none()).failures())
        .singleElement()
        .satisfies(
            failure ->
                assertThat(failure.cause())
                    .hasMessageContainingAll(table.toString(), "access is denied"));

    assertThat(site.files(table)).isEqualTo(before);
  }

  @Test
  void aCleanupSaysWhenAVersionedBucketKeepsWhatItDeleted() {
    neglect(lance);
    assertThat(site.optimize(table, Site.KEEP_NO_HISTORY).cleanup().histories().get(0).warnings())
        .isEmpty();
    lance.append(Batches.sample(500, 10));
    front.alter(
        request -> request.parameter("delete").isPresent(),
        1,
        reply ->
            Response.of(
                200,
                new String(reply.body(), UTF_8)
                    .replace("</Deleted>", "<DeleteMarker>true</DeleteMarker></Deleted>")));

    try (Laketender tender = Laketender.builder().storageOptions(server.storageOptions()).build()) {
      assertThat(
              tender
                  .open(table.toString())
                  .optimize(Site.KEEP_NO_HISTORY)
                  .cleanup()
                  .histories()
                  .get(0)
                  .warnings())
          .singleElement()
          .asString()
          .contains("versioned", "lifecycle rule");
    }
  }

  @Test
  void percentEscapesInATargetAreRead() {
    neglect(lance);
    site.copy(table, server.root().resolve("my " + table.name()));

    Location escaped = server.root().resolve("my%20" + table.name());

    assertThat(site.optimize(escaped, Options.none()).compaction().fragmentsAdded()).isOne();
  }

  @Test
  void aTargetThatCannotBeServedSaysWhy() {
    assertThatThrownBy(() -> site.tender().open("s3://no-such-bucket/t.lance"))
        .hasMessageContainingAll("s3://no-such-bucket/t.lance", "bucket does not exist");
    assertThatThrownBy(() -> site.tender().open("s3+ddb://bucket/t.lance?ddbTableName=commits"))
        .hasMessageContaining("laketender-commit-dynamodb");
  }
}

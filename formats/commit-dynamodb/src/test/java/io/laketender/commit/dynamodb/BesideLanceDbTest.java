package io.laketender.commit.dynamodb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.Laketender;
import io.laketender.core.Maintenance;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.testsupport.lance.LanceDbJudge;
import io.laketender.testsupport.stores.DynamoDbServer;
import io.laketender.testsupport.stores.Request;
import io.laketender.testsupport.stores.S3Server;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** LanceDB and Laketender commit to one table on S3Proxy, through one table of Dynalite. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class BesideLanceDbTest {
  private static final Options NO_HISTORY = Options.none().withText(CommonOptions.OLDER_THAN, "0");
  private static final String QUERY = "?ddbTableName=" + DynamoDbServer.TABLE;

  private final Map<String, String> options = new HashMap<>();
  private DynamoDbServer dynamo;
  private S3Server s3;
  private Laketender tender;

  @BeforeAll
  void start() {
    dynamo = new DynamoDbServer();
    s3 = S3Server.start();
    options.putAll(s3.storageOptions());
    options.putAll(dynamo.storageOptions());
    tender = Laketender.builder().storageOptions(options).build();
  }

  @AfterAll
  void stop() {
    if (tender != null) {
      tender.close();
      s3.close();
      dynamo.close();
    }
  }

  @Test
  void noRowOfALiveWriterIsLost() {
    String target = "s3+ddb://bucket/live/events.lance" + QUERY;
    LanceDbJudge lanceDb = LanceDbJudge.of(target, options).create(4, 10);
    CompletableFuture<?> writer =
        CompletableFuture.runAsync(
            () ->
                lanceDb.run(
                    "for (let id = 40; id < 70; id++) await table.add([{id, text: 'live'}]);"));

    try (Maintenance folder = tender.open("s3+ddb://bucket/live" + QUERY)) {
      for (int round = 0; !writer.isDone(); round++) {
        folder.compact().requireSuccess();
        folder.updateConfig(Map.of("round", "" + round), Set.of(), Options.none()).requireSuccess();
        // Leaves the writer room to win, however slow it is.
        LockSupport.parkNanos(300_000_000);
      }
      writer.join();
      folder.optimize(NO_HISTORY).requireSuccess();
    }

    LanceDbJudge.Answer after =
        lanceDb.run(
            "await table.add([{id: 70, text: 'last'}]); await save(table.query()); return (await"
                + " table.listVersions()).length;");
    assertThat(after.rows())
        .extracting(row -> ((Number) row.get(0)).intValue())
        .containsExactlyInAnyOrderElementsOf(IntStream.rangeClosed(0, 70).boxed().toList());
    assertThat(after.text()).isEqualTo("2");
    assertThat(tender.store().list(Location.parse("s3://bucket/live/events.lance/data")))
        .hasSize(2);
  }

  @Test
  void eachFinishesWhatTheOtherLeftStaged() {
    String target = "s3+ddb://bucket/staged/events.lance" + QUERY;
    LanceDbJudge lanceDb = LanceDbJudge.of(target, options).create(2, 10);
    Predicate<Request> finalName =
        request -> request.is("PUT") && request.path().endsWith(".manifest");
    s3.front().answer(finalName, Integer.MAX_VALUE, S3Server.error(403, "AccessDenied"));
    lanceDb.run("await table.add([{id: 20, text: 'staged'}]).catch(() => {});");
    assertThat(stagedFiles()).hasSize(1);
    s3.front().reset();
    dynamo
        .front()
        .loseReply(
            request ->
                DynamoDbServer.operation("PutItem").test(request)
                    && new String(request.body(), UTF_8).contains("attribute_not_exists"));

    try (Maintenance table = tender.open(target)) {
      table.compact().requireSuccess();
      assertThat(stagedFiles()).isEmpty();
      assertThat(dynamo.front().faultsAreSpent()).isTrue();

      s3.front().answer(finalName, 1, S3Server.error(403, "AccessDenied"));
      table.updateConfig(Map.of("owner", "search"), Set.of(), Options.none()).requireSuccess();
      assertThat(stagedFiles()).hasSize(1);
    }

    LanceDbJudge.Answer after =
        lanceDb.run(
            "await save(table.query()); return [await table.version(), (await"
                + " table.stats()).fragmentStats.numFragments];");
    assertThat(after.rows()).hasSize(21);
    assertThat(after.text()).isEqualTo("5,1");
    assertThat(stagedFiles()).isEmpty();
  }

  private List<Location> stagedFiles() {
    try (Stream<ObjectInfo> files = tender.store().list(Location.parse("s3://bucket/staged"))) {
      return files
          .map(ObjectInfo::location)
          .filter(file -> file.name().contains(".manifest-"))
          .toList();
    }
  }
}

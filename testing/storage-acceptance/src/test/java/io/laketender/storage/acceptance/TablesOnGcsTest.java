package io.laketender.storage.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.Laketender;
import io.laketender.core.storage.Location;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceJudge;
import io.laketender.testsupport.stores.GcsServer;
import io.laketender.testsupport.stores.Request;
import io.laketender.testsupport.stores.Response;
import io.laketender.testsupport.stores.TestServer;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TablesOnGcsTest extends TablesOnStore {
  private final GcsServer server = GcsServer.start();

  @Override
  TestServer startServer(Path state) {
    return server;
  }

  @Test
  void anUploadKeepsToItsPartOfTheMemoryLimit(@TempDir Path directory) {
    Path twin = directory.resolve("twin");
    LanceJudge.of(twin)
        .create("2.1", Batches.sample(0, 40_000))
        .append(Batches.sample(40_000, 40_000));
    Location table = site.newFolder();
    site.copy(Location.of(twin), table);
    server.front().reset();
    long limit = 2 << 20;

    try (Laketender small =
        Laketender.builder().storageOptions(server.storageOptions()).memoryLimit(limit).build()) {
      small.open(table.toString()).compact().requireSuccess();
    }

    assertThat(server.front().traffic())
        .filteredOn(exchange -> exchange.request().is("PUT"))
        .hasSizeGreaterThan(2)
        .allMatch(exchange -> exchange.bytes() < limit / 4);
    assertThat(download(table, directory).scan()).isEqualTo(LanceJudge.of(twin).scan());
  }

  @Test
  void aLostReplyToEachUploadAndAThrottledBatchChangeNothing(@TempDir Path directory) {
    Path twin = directory.resolve("twin");
    LanceJudge local = neglect(LanceJudge.of(twin));
    Location table = site.newFolder();
    site.copy(Location.of(twin), table);
    Set<String> seen = ConcurrentHashMap.newKeySet();
    server
        .front()
        .alter(
            request -> request.path().startsWith("/upload") && seen.add(objectName(request)),
            3,
            reply -> Response.NONE);
    server
        .front()
        .answer(
            request -> request.path().startsWith("/batch"), 2, GcsServer.error(429, "slow down"));

    site.optimize(twin, Site.KEEP_NO_HISTORY);
    site.optimize(table, Site.KEEP_NO_HISTORY);

    assertThat(server.front().faultsAreSpent()).isTrue();
    assertThat(download(table, directory).scanAndTake()).isEqualTo(local.scan());
    assertThat(site.census(table)).isEqualTo(site.census(Location.of(twin)));
  }

  private static String objectName(Request upload) {
    return Pattern.compile("\"name\":\"[^\"]+")
        .matcher(new String(upload.body(), UTF_8))
        .results()
        .findFirst()
        .orElseThrow()
        .group();
  }
}

package io.laketender.storage.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.storage.Location;
import io.laketender.testsupport.lance.LanceDbJudge;
import io.laketender.testsupport.lance.LanceJudge;
import io.laketender.testsupport.stores.AzureServer;
import io.laketender.testsupport.stores.HttpFront;
import io.laketender.testsupport.stores.Request;
import io.laketender.testsupport.stores.TestServer;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/** Here LanceDB writes to Azurite before, and reads and writes after. */
class TablesOnAzureTest extends TablesOnStore {
  private static final Predicate<Request> COMMIT =
      request -> request.is("PUT") && request.path().endsWith(".manifest");

  private AzureServer server;

  @Override
  TestServer startServer(Path state) {
    server = new AzureServer();
    return server;
  }

  @Test
  void lanceDbCarriesOnWithTheOptimizedTable() {
    Location table = server.root().resolve("db/events.lance");
    LanceDbJudge lanceDb =
        LanceDbJudge.of(table.toString(), server.storageOptions()).create(5, 100);
    var rows = lanceDb.run("await table.delete('id % 7 = 0'); await save(table.query())").rows();

    site.optimize(
        "abfss://container@" + AzureServer.ACCOUNT + ".dfs.core.windows.net/db",
        Site.KEEP_NO_HISTORY);

    assertThat(site.files(table.resolve("data"))).hasSize(1);
    LanceDbJudge.Answer after =
        lanceDb.run(
            """
            await save(table.query());
            await table.add([{id: -1, text: 'new'}]);
            return [(await table.listVersions()).length, await table.countRows()];
            """);
    assertThat(after.rows()).hasSize(428).isEqualTo(rows);
    assertThat(after.text()).isEqualTo("2,429");
  }

  @Test
  void aLostReplyAndThrottlingAreRiddenOut() {
    Location table = server.root().resolve("faults.lance");
    LanceJudge lance = LanceJudge.of(table.toString(), server.storageOptions());
    var rows = neglect(lance).scan();
    long version = lance.version();
    HttpFront front = server.front();
    front.loseReply(COMMIT);
    for (String method : List.of("GET", "PUT", "POST")) {
      front.answer(request -> request.is(method), 2, AzureServer.error(503, "ServerBusy"));
    }

    site.optimize(table, Site.KEEP_NO_HISTORY);

    assertThat(front.faultsAreSpent()).isTrue();
    assertThat(lance.versions()).containsExactly(version + 1);
    assertThat(lance.scanAndTake()).isEqualTo(rows);
    assertThat(site.files(table.resolve("data"))).hasSize(1);
  }
}

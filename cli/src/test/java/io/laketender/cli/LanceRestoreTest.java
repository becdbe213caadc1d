package io.laketender.cli;

import static io.laketender.cli.Run.laketender;
import static io.laketender.cli.Run.laketenderWith;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.laketender.core.storage.ForwardingStore;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.StoreDecorator;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceJudge;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LanceRestoreTest {
  @TempDir Path folder;
  private Path table;
  private LanceJudge lance;

  @BeforeEach
  void deleteTooMuch() {
    table = folder.resolve("events.lance");
    lance =
        LanceJudge.of(table)
            .create("2.1", Batches.sample(0, 10))
            .append(Batches.sample(10, 10))
            .delete("id >= 3");
  }

  @Test
  void aBadDeleteStandsOutFromACompaction() {
    lance.append(Batches.sample(20, 5));
    String log = laketender("compact", table, "--log=json").succeeds().err();

    JsonNode versions =
        laketender("history", table, "--json").succeeds().json().at("/histories/0/versions");

    assertThat(
            versions
                .valueStream()
                .map(
                    each ->
                        "%s %s %s"
                            .formatted(
                                each.get("operation").asText(),
                                each.get("rows_change"),
                                each.get("files_change"))))
        .containsExactly(
            "overwrite null null", "append 10 1", "delete -17 -1", "append 5 1", "compaction 0 -1");
    assertThat(versions.get(2).get("writer").asText()).startsWith("lance ");
    assertThat(log).contains("\"run\":" + versions.get(4).get("run"));
  }

  @Test
  void restoresRowsButNotConfigAndLanceGoesOnWriting() {
    List<List<Object>> before = lance.atVersion(2).scan();
    lance.append(Batches.sample(20, 5));
    laketender("config", "set", table, "laketender.min_retention=1h").succeeds();
    laketender("compact", table).succeeds();
    long latest = lance.version();

    assertThat(laketender("restore", table, "--to-version=2", "--dry-run").succeeds().out())
        .contains("8 rows before, 20 after");
    assertThat(lance.version()).isEqualTo(latest);
    laketender("restore", table, "--to-version=2").succeeds();

    assertThat(lance.scanAndTake()).isEqualTo(before);
    assertThat(lance.atVersion(latest).scan()).hasSize(8);
    assertThat(laketender("config", "get", table).out()).contains("min_retention");
    assertThat(laketender("restore", table, "--to-version=2").succeeds().out()).contains("already");
    assertThat(
            lance
                .append(Batches.sample(30, 1))
                .<List<Integer>>read(
                    dataset ->
                        dataset.getFragments().stream().map(fragment -> fragment.getId()).toList()))
        .containsExactly(0, 1, 4);
    assertThat(lance.<List<?>>read(dataset -> dataset.tags().list())).isEmpty();
  }

  @Test
  void isRefusedIfAFileIsMissing() throws IOException {
    Damage.hide(table.resolve("data"));

    laketender("restore", table, "--to-version=2").failsWith(1, "is missing", "repair");
    laketender("restore", table, "--to-version=9").failsWith(1, "no version 9");

    assertThat(lance.version()).isEqualTo(3);
  }

  /** The cleanup runs just before the restore writes its tag, or its manifest. */
  @ParameterizedTest
  @CsvSource({"tags, 1, 3", "_versions, 0, 20"})
  void aCleanupInBetweenLeavesASoundTable(String before, int exitCode, int rows) {
    StoreDecorator interposed =
        store ->
            new ForwardingStore(store) {
              @Override
              public boolean putIfAbsent(Location location, byte[] content) {
                if (location.parent().name().equals(before)) {
                  laketender("cleanup", table, "--older-than=0").succeeds();
                }
                return super.putIfAbsent(location, content);
              }
            };

    laketenderWith(
            builder -> builder.storeDecorator(interposed), "restore", table, "--to-version=2")
        .exitsWith(exitCode);

    assertThat(lance.scan()).hasSize(rows);
    laketender("verify", table).succeeds();
  }
}

package io.laketender.cli;

import static io.laketender.cli.Run.laketender;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceFixtures;
import io.laketender.testsupport.lance.LanceJudge;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each of the fixtures has 200 rows that its indexes lack. */
class IndexCommandTest {
  @TempDir Path folder;

  @Test
  void inspectShowsWhatIndexThenFolds() throws IOException {
    Path table = LanceFixtures.copy("index_ivf_pq", folder);
    Path temporary = Files.createDirectory(folder.resolve("temporary"));
    assertThat(laketender("inspect", table).succeeds().words())
        .contains("Index vector_idx vector, 1 segment: 1,187 rows indexed, 200 not")
        .contains("optimize would update these indexes");
    assertThat(laketender("index", table, "--dry-run").succeeds().words())
        .contains("Would update the indexes", "vector_idx vector folded 200");

    assertThat(laketender("index", table, "--temp-dir", temporary).succeeds().words())
        .contains("Updated the indexes", "vector_idx vector folded 200");

    assertThat(temporary).isEmptyDirectory();
    assertThat(statistics(table)).containsEntry("num_unindexed_rows", 0);
    Run inspection = laketender("inspect", table, "--json").succeeds();
    assertThat(inspection.number("/tables/0/indexes/0/segments")).isEqualTo(2);
    assertThat(inspection.number("/tables/0/indexes/0/unindexed_rows")).isZero();
    assertThat(laketender("index", table).succeeds().out())
        .contains("Nothing to index", "up to date");
  }

  @Test
  void optimizeRetrainsOnRequest() {
    Path table = LanceFixtures.copy("index_ivf_pq", folder);

    JsonNode indexes =
        laketender("optimize", table, "--retrain", "--json")
            .succeeds()
            .json()
            .at("/index/tables/0/indexes");

    assertThat(indexes.findValuesAsText("action")).containsExactly("retrained");
    assertThat(statistics(table))
        .containsEntry("num_indexed_rows", 1387)
        .containsEntry("num_indices", 1);
  }

  @Test
  void anIndexThatCannotBeBuiltIsNamedAndIsNoFailure() {
    Path table = LanceFixtures.copy("index_fm", folder);

    assertThat(laketender("optimize", table).succeeds().out())
        .contains(
            "warning: the index text_idx is left as it was: lance-core cannot",
            "--index-builder node");
    assertThat(
            laketender("index", table, "--json")
                .succeeds()
                .json()
                .at("/tables/0/indexes/0/action")
                .asText())
        .isEqualTo("skipped");
  }

  @Test
  void aTableWithoutIndexesSaysSoOnlyWhenAsked() {
    Path table = folder.resolve("plain.lance");
    LanceJudge.of(table).create("2.1", Batches.sample(0, 10));

    assertThat(laketender("index", table).succeeds().out()).contains("no table has an index");
    assertThat(laketender("optimize", table).succeeds().out()).doesNotContain("index");
  }

  private static Map<String, Object> statistics(Path table) {
    return LanceJudge.of(table).read(dataset -> dataset.getIndexStatistics("vector_idx"));
  }
}

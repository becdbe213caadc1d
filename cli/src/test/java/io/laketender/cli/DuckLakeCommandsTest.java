package io.laketender.cli;

import static io.laketender.cli.Run.laketender;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.History;
import io.laketender.testsupport.ducklake.LakeCase;
import io.laketender.testsupport.ducklake.LakeReader;
import io.laketender.testsupport.ducklake.TestLake;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The commands on lakes that the DuckLake extension wrote. */
class DuckLakeCommandsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "merge_many_tables, merge-adjacent-files",
    "rewrite_default_threshold, rewrite-data-files",
    "flush_inserts, flush-inlined-data"
  })
  void aCallGivesTheExtensionsRowsAndKeepsHistory(String name, String command) {
    TestLake lake = load(name);
    History before = LakeReader.history(lake);
    LakeCase.Call call = LakeCase.named(name).calls().get(0);

    JsonNode rows =
        laketender("ducklake", command, lake.target(), "--json").succeeds().json().get("rows");

    assertThat(rows)
        .map(row -> call.columns().stream().map(column -> row.required(column).asText()).toList())
        .containsExactlyInAnyOrderElementsOf(call.rows());
    assertThat(LakeReader.history(lake).limitedTo(before)).isEqualTo(before);
  }

  @Test
  void mergingExpiringAndCleaningLeaveTheOneFileThatIsListed() {
    TestLake lake = load("merge_small_appends");
    String target = lake.target();

    assertThat(laketender("ducklake", "merge-adjacent-files", target).succeeds().words())
        .contains("Merged 1 file group", "files_processed", "main t 5 1");
    assertThat(laketender("ducklake", "expire-snapshots", target, "--versions", "2,3").words())
        .contains("Expired 2 snapshots");
    assertThat(laketender("ducklake", "cleanup-old-files", target).out())
        .contains("No old files to delete");
    assertThat(laketender("ducklake", "cleanup-old-files", target, "--cleanup-all").out())
        .contains("Deleted 5 old files");

    assertThat(lake.files()).hasSize(1);
    Run listing = laketender("ducklake", "list-files", target, "--table", "main.t", "--json");
    assertThat(listing.json().requiredAt("/rows/0/data_file").asText())
        .endsWith(lake.files().get(0));
  }

  @Test
  void aDryCheckpointChangesNothingAndThePrefixMayBeLeftOut() {
    TestLake lake = load("checkpoint_defaults");
    List<String> files = lake.files();
    String catalog = lake.target().substring("ducklake:".length());

    assertThat(laketender("ducklake", "checkpoint", catalog, "--dry-run").succeeds().out())
        .contains("Would flush", "Would merge");

    assertThat(lake.files()).isEqualTo(files);
  }

  @Test
  void theCommonCommandsTakeALakeToo() {
    TestLake lake = load("merge_small_appends");
    History before = LakeReader.history(lake);

    assertThat(laketender("inspect", lake.target(), "--check").exitsWith(3).words())
        .contains("main.t", "Fragments 5");
    assertThat(laketender("optimize", lake.target(), "--json").number("/compaction/files_removed"))
        .isEqualTo(5);
    laketender("inspect", lake.target(), "--check").succeeds();
    assertThat(laketender("verify", lake.target(), "--full").succeeds().out()).contains("is sound");

    assertThat(LakeReader.history(lake).limitedTo(before)).isEqualTo(before);
  }

  @Test
  void aFlagOfTheOtherFormatOrOutOfRangeIsBadUsage() {
    String target = load("merge_small_appends").target();
    laketender("compact", target, "--target-rows-per-fragment", 5)
        .failsWith(2, "--target-rows-per-fragment does not apply to a ducklake target");
    laketender("ducklake", "rewrite-data-files", target, "--delete-threshold", 2)
        .failsWith(2, "--delete-threshold", "between 0 and 1");
    laketender("ducklake").failsWith(2, "subcommand");
  }

  @Test
  void aRelativeDataPathThatDoesNotResolveSuggestsTheFlag() {
    TestLake lake = LakeCase.named("merge_small_appends").loadVerbatim(CatalogKind.SQLITE, folder);
    laketender("compact", lake.target()).failsWith(1, "--data-path");
    laketender("compact", lake.target(), "--data-path", lake.dataPath()).succeeds();
  }

  private TestLake load(String name) {
    return LakeCase.named(name).load(CatalogKind.SQLITE, folder);
  }
}

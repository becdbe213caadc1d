package io.laketender.cli;

import static io.laketender.cli.Run.laketender;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.History;
import io.laketender.testsupport.ducklake.LakeCase;
import io.laketender.testsupport.ducklake.LakeReader;
import io.laketender.testsupport.ducklake.TestLake;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceJudge;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a table's own config forbids, with each format's reader as the judge. */
class HoldsAndPausesTest {
  @TempDir Path folder;

  @Test
  void noFlagGoesBelowALanceTablesStoredMinimum() {
    Path table = folder.resolve("held.lance");
    LanceJudge lance = threeFragments(table);
    laketender("config", "set", table, "laketender.min_retention=30 days").succeeds();

    Run run = laketender("optimize", table, "--older-than=0", "--min-retention=0").succeeds();

    assertThat(run.out() + run.err()).contains("min_retention is 30d");
    assertThat(lance.fragmentRows()).containsExactly(30);
    assertThat(lance.versions()).contains(1L, 2L, 3L, 4L);

    laketender("config", "unset", table, "laketender.min_retention").succeeds();
    laketender("cleanup", table, "--older-than=0", "--min-retention=1h").succeeds();
    assertThat(lance.versions()).contains(1L);
    laketender("cleanup", table, "--older-than=0").succeeds();
    assertThat(lance.versions()).hasSize(1);
  }

  @Test
  void theHoldOfOneTableKeepsTheSnapshotsOfItsLake() {
    TestLake lake = LakeCase.named("merge_small_appends").load(CatalogKind.SQLITE, folder);
    String target = lake.target();
    History before = LakeReader.history(lake);
    laketender("config", "set", target, "--table=t", "laketender.min_retention=36500d").succeeds();

    laketender("ducklake", "expire-snapshots", target, "--versions=2,3").succeeds();
    laketender("optimize", target, "--older-than=0", "--cleanup-all").succeeds();

    assertThat(LakeReader.history(lake).limitedTo(before)).isEqualTo(before);
  }

  @Test
  void aRunOnAFolderLeavesAPausedTableAloneUnlessItIsNamed() {
    Path table = folder.resolve("paused.lance");
    LanceJudge paused = threeFragments(table);
    LanceJudge other = threeFragments(folder.resolve("other.lance"));
    laketender("config", "set", table, "laketender.paused=true").succeeds();
    Map<Path, Long> before = Disk.files(table);

    assertThat(laketender("compact", folder).succeeds().out()).contains("paused");
    laketender("cleanup", folder, "--older-than=0", "--delete-unverified").succeeds();
    laketender("optimize", folder, "--older-than=0").succeeds();
    laketender("inspect", folder, "--check").succeeds();

    assertThat(Disk.files(table)).isEqualTo(before);
    assertThat(other.fragmentRows()).containsExactly(30);
    laketender("compact", folder, "--table=paused").succeeds();
    assertThat(paused.fragmentRows()).containsExactly(30);
  }

  @Test
  void aMistypedKeyCannotBeSet() {
    threeFragments(folder.resolve("t.lance"));
    TestLake lake = LakeCase.named("merge_small_appends").load(CatalogKind.SQLITE, folder);

    for (Object target : List.of(folder.resolve("t.lance"), lake.target())) {
      laketender("config", "set", target, "laketender.min_retension=1d")
          .failsWith(
              2, "min_retension is unknown", "nearest known key is laketender.min_retention");
    }
  }

  private static LanceJudge threeFragments(Path table) {
    return LanceJudge.of(table)
        .create("2.1", Batches.sample(0, 10))
        .append(Batches.sample(10, 10))
        .append(Batches.sample(20, 10));
  }
}

package io.laketender.cli;

import static io.laketender.cli.Run.laketender;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceJudge;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.lance.Dataset;

/** The commands on a table that Lance wrote, with Lance as the judge. */
class LanceCommandsTest {
  @TempDir Path folder;
  private Path table;
  private LanceJudge lance;
  private List<List<Object>> rows;

  @BeforeEach
  void writeSixFragmentsInSevenVersions() {
    table = folder.resolve("my events.lance");
    lance = LanceJudge.of(table).create("2.1", Batches.sample(0, 100));
    for (int batch = 1; batch < 6; batch++) {
      lance.append(Batches.sample(batch * 100, 100));
    }
    rows = lance.delete("id < 30").scan();
  }

  @Test
  void compactMergesFragmentsAndSaysSo() {
    Run run = laketender("compact", table + "/").succeeds();

    assertThat(run.words())
        .contains("Compacted", "Fragments 6 1", "Files 7 1", "Deleted rows 30 0");
    assertThat(run.err()).isEmpty();
    assertThat(lance.fragmentRows()).containsExactly(570);
    assertThat(lance.scanAndTake()).isEqualTo(rows);
  }

  @Test
  void doingNothingComesWithTheReason() {
    assertThat(laketender("compact", table, "--quiet").succeeds().out()).isEmpty();
    assertThat(laketender("optimize", table).succeeds().out())
        .contains("Nothing to compact", "Left 1 fragment", "Nothing to clean up", "retention");
  }

  @Test
  void aDryRunChangesNothingAndForecastsTheRealRun() {
    Map<Path, Long> before = Disk.files(table);
    Run dry = laketender("compact", "--dry-run", table, "--target-rows-per-fragment=2e2", "--json");
    assertThat(laketender("optimize", table, "--dry-run").succeeds().words())
        .contains("Would compact", "0-5");
    assertThat(Disk.files(table)).isEqualTo(before);

    Run real = laketender("compact", table, "--target-rows-per-fragment", " 200 ", "--json");
    for (String key : List.of("/fragments_removed", "/fragments_added", "/files_removed")) {
      assertThat(dry.succeeds().number(key)).isEqualTo(real.succeeds().number(key));
    }
    assertThat(lance.fragmentRows()).hasSize(2).hasSize((int) real.number("/fragments_added"));
  }

  @Test
  void aConfigKeyWithoutItsPrefixIsPointedOut() {
    assertThat(laketender("config", "set", table, "older_than=30d").succeeds().out())
        .contains("older_than is ignored; did you mean lance.auto_cleanup.older_than?");
  }

  @Test
  void aSwitchCanBeTurnedOff() {
    String alone = "--target-rows-per-fragment=100";
    assertThat(
            laketender("compact", table, alone, "--materialize-deletions=FALSE", "--json")
                .number("/deleted_rows_dropped"))
        .isZero();
    assertThat(laketender("compact", table, alone, "--json").number("/deleted_rows_dropped"))
        .isEqualTo(30);
  }

  @Test
  void cleanupReportsExactlyWhatLeftTheDisk() {
    laketender("compact", table).succeeds();
    Map<Path, Long> before = Disk.files(table);
    long bytesBefore = Disk.bytes(table);
    int versionsBefore = lance.versions().size();

    Run run = laketender("cleanup", table, "--older-than", "0", "--json").succeeds();

    Set<Path> gone = new TreeSet<>(before.keySet());
    gone.removeAll(Disk.files(table).keySet());
    gone.removeIf(file -> file.toString().endsWith(".manifest"));
    List<Path> reported = new ArrayList<>();
    run.json().at("/histories/0/deleted").forEach(file -> reported.add(Path.of(file.asText())));
    assertThat(reported).isNotEmpty().containsExactlyInAnyOrderElementsOf(gone);
    assertThat(run.number("/old_versions")).isEqualTo(versionsBefore - 1);
    assertThat(run.number("/bytes_removed")).isEqualTo(bytesBefore - Disk.bytes(table));
    assertThat(lance.scan()).isEqualTo(rows);
  }

  @Test
  void optimizeKeepsATaggedVersionAndNamesIt() {
    lance.tag("audit", 2);

    Run run = laketender("optimize", table, "--cleanup-older-than", "0s").succeeds();

    assertThat(run.out()).contains("Compacted", "Cleaned up", "Kept version 2: held by tag audit");
    assertThat(lance.versions()).containsExactly(2L, lance.version());
    assertThat(lance.atVersion(2).scan()).hasSize(200);
    assertThat(lance.scan()).isEqualTo(rows);
  }

  @Test
  void inspectShowsHealthAndWhatOptimizeWouldDo() {
    assertThat(laketender("inspect", table).succeeds().words())
        .contains("Live rows 570", "Deleted rows 30 (5.0%)", "Fragments 6 (7 files)", "█")
        .contains("Maintenance is due", "would rewrite 6 fragments", "dropping 30 deleted rows")
        .contains("Version Committed", "Held by retention", "Reclaimable now", "Unverified")
        .containsPattern("takes about [0-9.]+ kB more space, until a cleanup after 2");
  }

  @Test
  void inspectCheckExitsWithThreeUntilTheWorkIsDone() {
    laketender("inspect", table, "--check").exitsWith(3);
    laketender("optimize", table).succeeds();
    assertThat(laketender("inspect", table, "--check").succeeds().out())
        .contains("No maintenance is due");
  }

  @Test
  void theWebPageStandsAloneAndKeepsNamesAsText() throws IOException {
    LanceJudge.of(folder.resolve("<i>R&D.lance")).create("2.1", Batches.sample(0, 5));
    Path page = folder.resolve("health.html");

    laketender("inspect", folder, "--html", page).succeeds();

    assertThat(Files.readString(page))
        .contains("All 2 tables", "&lt;i&gt;R&amp;D", "Fragments by size", "Reclaimable now")
        .doesNotContain("<i>R", "<script", "src=", "href=");
  }

  @Test
  void aDamagedFileIsNamedAndTheTableIsUnchanged() throws IOException {
    Path damaged = Disk.anyFile(table.resolve("data"));
    Files.write(damaged, new byte[(int) Files.size(damaged)]);
    Map<Path, Long> before = Disk.files(table);

    laketender("compact", table).failsWith(1, damaged.toString(), "damaged");

    assertThat(Disk.files(table)).isEqualTo(before);
  }

  @Test
  void verifyPassesASoundTableAndNamesAMissingFile() throws IOException {
    assertThat(laketender("verify", table, "--full").succeeds().out()).contains("is sound");
    Path missing = Disk.anyFile(table.resolve("data"));
    Files.delete(missing);

    assertThat(laketender("verify", table).failsWith(1, missing.toString()).out())
        .contains("is damaged");
  }

  @Test
  void storedConfigIsSpelledAsLanceParsesItAndAFlagBeatsIt() {
    String key = "lance.compaction.target_rows_per_fragment";
    laketender("config", "set", table, key + "=1_00", "lance.auto_cleanup.older_than=PT48H")
        .succeeds();
    assertThat(lance.read(Dataset::getConfig))
        .containsEntry(key, "100")
        .containsEntry("lance.auto_cleanup.older_than", "2days");
    assertThat(laketender("config", "get", table, key).succeeds().words())
        .contains(key + " 100")
        .doesNotContain("older_than");

    assertThat(laketender("compact", table, "--dry-run", "--json").number("/fragments_removed"))
        .isEqualTo(1);
    assertThat(
            laketender("compact", table, "--dry-run", "--json", "--target-rows-per-fragment=1k")
                .number("/fragments_removed"))
        .isEqualTo(6);

    laketender("config", "unset", table, key).succeeds();
    assertThat(lance.read(Dataset::getConfig)).doesNotContainKey(key);
  }

  @Test
  void aBadSettingNamesItsKeyAndNoneIsStored() {
    long version = lance.version();
    laketender("config", "set", table, "owner=me", "lance.auto_cleanup.older_than=7")
        .failsWith(2, "lance.auto_cleanup.older_than", "7d");
    laketender("config", "set", table, "owner").failsWith(2, "KEY=VALUE");
    assertThat(lance.version()).isEqualTo(version);
  }

  @Test
  void inspectShowsTheTransactionPropertiesOfARepeatedFlag() {
    laketender(
            "compact",
            table,
            "--transaction-properties",
            "job=nightly",
            "--transaction-properties",
            "run=42")
        .succeeds();
    assertThat(laketender("inspect", table).succeeds().words())
        .contains("File version 2.1", "job nightly", "run 42");
  }

  @Test
  void oneBadTableOfAFolderFailsTheRunButNotTheOthers() throws IOException {
    Path broken = folder.resolve("broken.lance");
    LanceJudge.of(broken).create("2.1", Batches.sample(0, 5));
    Files.writeString(Disk.anyFile(broken.resolve("_versions")), "not a manifest");

    laketender("optimize", folder).failsWith(1, "broken");

    assertThat(lance.fragmentRows()).containsExactly(570);
  }
}

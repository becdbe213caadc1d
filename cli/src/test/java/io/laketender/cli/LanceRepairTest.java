package io.laketender.cli;

import static io.laketender.cli.Run.laketender;
import static io.laketender.cli.Run.laketenderWith;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.storage.Location;
import io.laketender.storage.local.LocalStore;
import io.laketender.testkit.FaultyStore;
import io.laketender.testkit.Operation;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceFixtures;
import io.laketender.testsupport.lance.LanceJudge;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LanceRepairTest {
  @TempDir Path folder;

  @Test
  void aCopyIsCheckedFirstAndASoundFileIsNeverWritten() throws IOException {
    Path table = LanceFixtures.copy("small_appends", folder);
    Path copy = backUp(table);
    List<Path> files = List.copyOf(Disk.files(table.resolve("data")).keySet());
    List<Path> copies = files.stream().map(file -> copy.resolve(table.relativize(file))).toList();
    for (Path file : files.subList(0, 4)) {
      Damage.cutShort(file);
    }
    Damage.flipAByte(copies.get(1));
    Damage.cutShort(copies.get(2));
    Files.delete(copies.get(3));
    Map<Path, Long> expected = Disk.files(table);
    expected.put(files.get(0), Files.size(copies.get(0)));
    Files.setLastModifiedTime(files.get(4), FileTime.fromMillis(0));

    Run run = laketender("repair", table, "--from", copy).exitsWith(1);

    assertThat(run.err())
        .hasLineCount(3)
        .contains("fails the check too", "does not have it", "--drop-damaged");
    assertThat(Disk.files(table)).isEqualTo(expected);
    assertThat(Files.getLastModifiedTime(files.get(4)).toMillis()).isZero();
  }

  @Test
  void anIndexFileThatHasDecayedInTheBackupIsNotPutBack() throws IOException {
    Path table = LanceFixtures.copy("index_scalar", folder);
    Path copy = backUp(table);
    Path file = Disk.anyFile(table.resolve("_indices"));
    Files.delete(file);
    Damage.flipAByte(copy.resolve(table.relativize(file)));

    laketender("repair", table, "--from", copy).failsWith(1, "has changed since it was backed up");

    assertThat(file).doesNotExist();
  }

  @Test
  void lostManifestsComeBackUnlessAWriterHasGoneOnWithoutThem() throws IOException {
    Path table = LanceFixtures.copy("small_appends", folder);
    LanceJudge judge = LanceJudge.of(table);
    Path copy = backUp(table);
    var rows = judge.scan();
    List<Path> newest = Disk.files(table.resolve("_versions")).keySet().stream().limit(2).toList();

    deleteAll(newest);
    laketender("backup", table, copy).failsWith(1, "repair --from");
    laketender("repair", table, "--from", copy).succeeds();
    assertThat(judge.scan()).isEqualTo(rows);

    deleteAll(newest);
    var since = judge.append(judge.firstRows(1)).scan();
    laketender("repair", table, "--from", copy).succeeds();
    assertThat(judge.scan()).isEqualTo(since);
  }

  @Test
  void anotherTablesManifestIsNeverTaken() throws IOException {
    Path table = LanceFixtures.copy("small_appends", folder);
    Path copy = backUp(LanceFixtures.copy("deletes_updates", folder));
    Damage.cutShort(table.resolve("_versions/18446744073709551614.manifest"));
    Map<Path, Long> before = Disk.files(table);

    laketender("repair", table, "--from", copy).failsWith(1, "backup of another table");

    assertThat(Disk.files(table)).isEqualTo(before);
  }

  @ParameterizedTest
  @CsvSource({"small_appends,data", "stable_row_ids_indexed,data", "deletes_bitmap,_deletions"})
  void droppingSaysExactlyWhichRowsAreGone(String fixture, String subfolder) throws IOException {
    Path table = LanceFixtures.copy(fixture, folder);
    laketender("cleanup", table, "--older-than=0").succeeds();
    LanceJudge judge = LanceJudge.of(table);
    var rows = new ArrayList<>(judge.scan());
    Batches more = judge.firstRows(2);
    long version = judge.version();
    Files.delete(Disk.anyFile(table.resolve(subfolder)));

    Run dry = laketender("repair", table, "--drop-damaged", "--dry-run", "--json").succeeds();
    assertThat(judge.version()).isEqualTo(version);
    Run run = laketender("repair", table, "--drop-damaged", "--json").succeeds();

    assertThat(run.json().at("/histories/0/losses"))
        .hasSize(1)
        .isEqualTo(dry.json().at("/histories/0/losses"));
    assertThat(run.number("/histories/0/committed_version")).isEqualTo(version + 1);
    Matcher range = Pattern.compile("rows (\\d+) to (\\d+)").matcher(run.out());
    assertThat(range.find()).isTrue();
    var gone = rows.subList(Integer.parseInt(range.group(1)), Integer.parseInt(range.group(2)) + 1);
    assertThat(gone).hasSize((int) run.number("/histories/0/losses/0/rows"));
    gone.clear();
    assertThat(judge.scan()).isEqualTo(rows);
    assertThat(judge.scan(options -> options.filter("id >= 0")))
        .containsExactlyInAnyOrderElementsOf(rows);
    assertThat(judge.append(more).scan()).hasSize(rows.size() + 2);
    laketender("cleanup", table, "--older-than=0").succeeds();
    laketender("verify", table, "--full").succeeds();
  }

  @Test
  void aLostIndexCostsNoRow() throws IOException {
    Path table = LanceFixtures.copy("index_scalar", folder);
    var rows = LanceJudge.of(table).scan(options -> options.filter("id < 9"));
    Damage.hide(table.resolve("_indices"));

    assertThat(laketender("repair", table, "--drop-damaged").succeeds().out())
        .contains("Dropped 0 rows", "create it again");

    assertThat(LanceJudge.of(table).scan(options -> options.filter("id < 9")))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(rows);
  }

  @Test
  void aFileThatTheStoreRefusesIsNotDropped() {
    Path table = LanceFixtures.copy("small_appends", folder);
    Map<Path, Long> before = Disk.files(table);
    FaultyStore disk = new FaultyStore(new LocalStore());
    disk.on(Operation.READ).at(Location.of(Disk.anyFile(table.resolve("data")))::equals).fail();

    laketenderWith(
            builder -> builder.store(Location.LOCAL_SCHEME, disk),
            "repair",
            table,
            "--drop-damaged")
        .exitsWith(1);
    laketender("repair", table).failsWith(2, "either --from");

    assertThat(Disk.files(table)).isEqualTo(before);
  }

  private Path backUp(Path table) {
    Path copy = folder.resolve("copy");
    laketender("backup", table, copy, "--all-versions").succeeds();
    return copy;
  }

  private static void deleteAll(List<Path> files) throws IOException {
    for (Path file : files) {
      Files.deleteIfExists(file);
    }
  }
}

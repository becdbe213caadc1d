package io.laketender.table.lance;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.plan.Version;
import io.laketender.core.report.CleanupReport;
import io.laketender.core.storage.ObjectStore;
import io.laketender.storage.local.LocalStore;
import io.laketender.testkit.FaultyStore;
import io.laketender.testkit.Operation;
import io.laketender.testkit.SimulatedCrash;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceJudge;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.lance.Dataset;
import org.lance.Ref;
import org.lance.WriteParams.WriteMode;

class CleanupTest {
  private static final Runs NEXT_WEEK = Runs.LOCAL.later(Duration.ofDays(8));
  private static final String ORPHAN = "data/0101orphan.lance";

  @TempDir Path folder;
  private Path table;
  private LanceJudge lance;

  @BeforeEach
  void fourVersions() {
    table = folder.resolve("events.lance");
    lance = Tables.withFragments(table, 10, 10, 10).delete("id = 3");
  }

  @Test
  void versionsStayForSevenDaysByDefault() {
    assertThat(Runs.LOCAL.later(Duration.ofDays(6)).cleanup(table).expired()).isEmpty();
    assertThat(NEXT_WEEK.cleanup(table).expired())
        .extracting(Version::number)
        .containsExactly(1L, 2L, 3L);
    assertThat(lance.versions()).containsExactly(4L);
  }

  @Test
  void optimizeKeepsTheVersionBeforeTheRunOfAnIdleTable() {
    List<List<Object>> rows = lance.scan();

    NEXT_WEEK.optimize(table);

    assertThat(lance.versions()).containsExactly(4L, 5L);
    assertThat(lance.atVersion(4).scan()).isEqualTo(rows);
  }

  @Test
  void anAgeOfZeroLeavesOnlyTheNewFilesAndTheReportIsTheDifference() {
    List<List<Object>> rows = lance.scan();
    Runs.LOCAL.compact(table);
    Map<String, Long> gone = Tables.files(table);

    CleanupReport.Pruned report = Runs.LOCAL.cleanup(table, "older_than=0");

    Map<String, Long> left = Tables.files(table);
    gone.keySet().removeAll(left.keySet());
    assertThat(left.keySet())
        .filteredOn(name -> !name.endsWith(".json"))
        .extracting(name -> name.substring(0, name.indexOf('/')))
        .containsExactly("_transactions", "_versions", "data");
    assertThat(report.bytesRemoved())
        .isEqualTo(gone.values().stream().mapToLong(size -> size).sum());
    assertThat(report.deleted().size() + report.expired().size()).isEqualTo(gone.size());
    assertThat(lance.scanAndTake()).isEqualTo(rows);
  }

  @Test
  void aDryRunWritesNothingAndNamesTheFilesThatTheRealRunTakes() {
    FaultyStore readOnly = new FaultyStore(new LocalStore(false));
    readOnly.onChanges().fail();

    CleanupReport.Pruned forecast =
        Runs.LOCAL
            .on(readOnly)
            .optimize(table, "older_than=0", "dry_run=true")
            .cleanup()
            .histories()
            .get(0);
    CleanupReport.Pruned real =
        Runs.LOCAL.optimize(table, "older_than=0").cleanup().histories().get(0);

    assertThat(readOnly.injected()).isZero();
    assertThat(forecast.deleted()).hasSize(8).containsExactlyInAnyOrderElementsOf(real.deleted());
    assertThat(forecast.bytesRemoved()).isEqualTo(real.bytesRemoved());
  }

  @Test
  void aFileThatNoVersionNamesIsSafeForSevenDays() {
    Tables.put(table.resolve(ORPHAN), "being written");
    lance.delete("id = 4");

    assertThat(Runs.LOCAL.cleanup(table, "older_than=0").unverifiedFilesKept()).isOne();
    assertThat(table.resolve(ORPHAN)).exists();

    NEXT_WEEK.cleanup(table);
    assertThat(table.resolve(ORPHAN)).doesNotExist();
  }

  @Test
  void deleteUnverifiedTakesEveryKindOfLeftoverAndNoForeignFile() {
    Set<String> kept = new TreeSet<>(Tables.files(table).keySet());
    List<String> leftovers =
        List.of(
            ORPHAN,
            "data/0101orphan/" + "01".repeat(16) + ".blob",
            "data/" + ObjectStore.STAGING_PREFIX + "1",
            "_deletions/7-1-99.bin",
            "_indices/" + UUID.randomUUID() + "/page_data.lance",
            "_transactions/1-" + UUID.randomUUID() + ".txn",
            "_versions/.tmp_1");
    List<String> foreign =
        List.of(
            "catalog.db",
            "data/holiday.mp4",
            "data/export.parquet",
            "_deletions/notes.bin",
            "_indices/README",
            "_versions/5.manifest-" + UUID.randomUUID());
    Stream.concat(leftovers.stream(), foreign.stream())
        .forEach(name -> Tables.put(table.resolve(name), "x"));
    LanceJudge nested = Tables.withFragments(table.resolve("data/other.lance"), 5, 5);
    kept.addAll(foreign);
    Tables.files(table.resolve("data/other.lance"))
        .keySet()
        .forEach(name -> kept.add("data/other.lance/" + name));

    CleanupReport.Pruned report = Runs.LOCAL.cleanup(table, "delete_unverified=true");

    assertThat(Tables.files(table).keySet()).isEqualTo(kept);
    assertThat(nested.scan()).hasSize(10);
    assertThat(report.warnings()).singleElement().asString().contains("left alone");
  }

  @Test
  void noSpellingOfTheRootMakesALiveFileAnOrphan() throws IOException {
    Path link = Files.createSymbolicLink(folder.resolve("a link é"), table);
    Map<Long, List<List<Object>>> history = Tables.history(lance);

    for (Object spelling :
        List.of(
            table + "/",
            folder + "/./events.lance",
            folder + "//events.lance",
            link,
            link.toUri())) {
      assertThat(
              NEXT_WEEK.cleanup(spelling, "retain_versions=9", "delete_unverified=true").deleted())
          .isEmpty();
    }

    assertThat(Tables.history(lance)).isEqualTo(history);
  }

  @Test
  void theVersionHintIsNotLeftBelowAGap() {
    Path hint = table.resolve("_versions/latest_version_hint.json");
    Tables.put(hint, "{\"version\":4}");
    lance.tag("kept", 4);
    Runs.LOCAL.compact(table);
    Runs.LOCAL.configure(table, Map.of("owner", "search"));

    Runs.LOCAL.cleanup(table, "older_than=0");

    assertThat(lance.versions()).containsExactly(4L, 6L);
    assertThat(hint).hasContent("{\"version\":6}");
  }

  @Test
  void aMissingLiveFileStopsTheCleanup() throws IOException {
    Path file = table.resolve("data").resolve(Tables.files(table.resolve("data")).firstKey());
    Files.delete(file);
    Map<String, Long> before = Tables.files(table);

    assertThat(Runs.LOCAL.cleanupFailure(table, "older_than=0"))
        .contains(file + " is missing", "version 4");
    assertThat(Tables.files(table)).isEqualTo(before);
  }

  @Test
  void aManifestThatCannotBeDeletedKeepsItsFilesAndFailsTheRun() {
    Runs.LOCAL.compact(table);
    List<List<Object>> second = lance.atVersion(2).scan();
    FaultyStore store = new FaultyStore(new LocalStore(false));
    store
        .on(Operation.DELETE)
        .at(file -> file.name().equals("18446744073709551613.manifest"))
        .fail();

    CleanupReport report =
        Runs.LOCAL.on(store).call(table, opened -> opened.cleanup(Runs.options("older_than=0")));

    assertThat(Runs.message(report.failures()))
        .contains("could not delete", "18446744073709551613");
    assertThat(report.histories().get(0).expired())
        .extracting(Version::number)
        .containsExactly(1L, 3L, 4L);
    assertThat(lance.versions()).containsExactly(2L, 5L);
    assertThat(lance.atVersion(2).scan()).isEqualTo(second);
  }

  @Test
  void aVersionThatIsRestoredDuringTheCleanupReadsWhole() {
    Runs.LOCAL.compact(table);
    List<List<Object>> third = lance.atVersion(3).scan();
    FaultyStore store = new FaultyStore(new LocalStore(false));
    store.on(Operation.DELETE).times(1).first(() -> lance.atVersion(3).change(Dataset::restore));

    Runs.LOCAL.on(store).cleanup(table, "older_than=0");

    assertThat(lance.versions()).containsExactly(5L, 6L);
    assertThat(lance.scanAndTake()).isEqualTo(third);
  }

  @Test
  void overwritingAndReindexingUnderAnOldTagLeaksNothing() {
    lance.tag("first", 1);

    for (int round = 0; round < 5; round++) {
      lance.write(Batches.sample(100 * round, 10), writer -> writer.mode(WriteMode.OVERWRITE));
      lance.change(Tables::indexIds);
      Runs.LOCAL.cleanup(table, "older_than=0");
    }

    String index = lance.read(dataset -> dataset.getIndexes().get(0).uuid().toString());
    assertThat(Tables.files(table.resolve("data")).keySet())
        .hasSize(2)
        .isEqualTo(Tables.namedDataFiles(lance));
    assertThat(Tables.files(table.resolve("_indices")).keySet())
        .isNotEmpty()
        .allMatch(name -> name.startsWith(index));
    assertThat(table.resolve("_indices").toFile().list()).containsExactly(index);
    assertThat(Tables.files(table.resolve("_deletions"))).isEmpty();
    assertThat(Tables.files(table.resolve("_transactions"))).hasSize(2);
    assertThat(lance.at(Ref.ofTag("first")).scan()).hasSize(10);
  }

  @Test
  void aCrashAtAnyChangeLeavesEveryListedVersionWholeAndTheNextRunFinishes() {
    for (int changes = 0; ; changes++) {
      Path copy = folder.resolve(changes + ".lance");
      LanceJudge judge = Tables.withFragments(copy, 10, 10).delete("id = 3");
      Map<Long, List<List<Object>>> history = Tables.history(judge);
      history.put(4L, history.get(3L));
      FaultyStore store = new FaultyStore(new LocalStore(false));
      store.onChanges().after(changes).crash();
      try {
        Runs.LOCAL.on(store).call(copy, opened -> opened.optimize(Runs.options("older_than=0")));
      } catch (SimulatedCrash crash) {
        assertThat(store.injected()).isPositive();
      }

      assertThat(history).containsAllEntriesOf(Tables.history(judge));
      Runs.LOCAL.optimize(copy, "older_than=0", "delete_unverified=true");
      assertThat(Tables.files(copy.resolve("data"))).hasSize(1);
      assertThat(judge.scan()).isEqualTo(history.get(3L));
      if (store.injected() == 0) {
        assertThat(changes).isGreaterThan(10);
        return;
      }
    }
  }
}

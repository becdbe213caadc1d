package io.laketender.table.lance;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.plan.Version;
import io.laketender.core.report.CleanupReport;
import io.laketender.storage.local.LocalStore;
import io.laketender.testkit.FaultyStore;
import io.laketender.testkit.Operation;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceJudge;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What must not stop a cleanup for good, and what must not mislead it. */
class CleanupObstaclesTest {
  private static final Runs NEXT_WEEK = Runs.LOCAL.later(Duration.ofDays(8));

  @TempDir Path folder;
  private Path table;
  private LanceJudge lance;

  @BeforeEach
  void fourVersions() {
    table = folder.resolve("events.lance");
    lance = Tables.withFragments(table, 10, 10, 10).delete("id = 3");
  }

  @Test
  void aDamagedManifestStopsTheCleanupOnlyUntilItsVersionExpires() {
    List<List<Object>> rows = lance.scan();
    String second =
        Tables.files(table.resolve("_versions")).keySet().stream()
            .filter(name -> name.endsWith(".manifest"))
            .toList()
            .get(2);
    Tables.put(table.resolve("_versions").resolve(second), "");

    assertThat(Runs.LOCAL.cleanupFailure(table, "delete_unverified=true"))
        .contains(second, "let version 2 expire");
    assertThat(NEXT_WEEK.cleanup(table).expired())
        .extracting(Version::number)
        .containsExactly(1L, 2L, 3L);
    assertThat(lance.versions()).containsExactly(4L);
    assertThat(lance.scan()).isEqualTo(rows);
  }

  @Test
  void aDiskThatTakesNoWriteStillGetsItsSpaceBack() {
    Runs.LOCAL.compact(table);
    lance.delete("id = 4");
    Path hint = table.resolve("_versions/latest_version_hint.json");
    Tables.put(hint, "{\"version\":1}");
    FaultyStore full = new FaultyStore(new LocalStore(false));
    full.on(Operation.CREATE, Operation.PUT_IF_ABSENT).fail();

    Runs.LOCAL.on(full).cleanup(table, "older_than=0");

    assertThat(Tables.files(table.resolve("data"))).hasSize(1);
    assertThat(hint).doesNotExist();
    assertThat(lance.scan()).hasSize(28);
  }

  @Test
  void withoutTheStoresClockAgesCountFromTheNewestFile() {
    FaultyStore full = new FaultyStore(new LocalStore(false));
    full.on(Operation.CREATE).fail();

    CleanupReport.Pruned report = NEXT_WEEK.on(full).cleanup(table);

    assertThat(report.expired()).isEmpty();
    assertThat(report.warnings()).singleElement().asString().contains("from the newest file");
  }

  @Test
  void filesThatReachAReplicaBeforeTheirManifestStay() throws IOException {
    lance.append(Batches.sample(100, 10));
    Path late = Manifests.latest(table);
    Path underWay = Files.move(late, folder.resolve("under-way"));
    Files.deleteIfExists(table.resolve("_versions/latest_version_hint.json"));

    assertThat(NEXT_WEEK.cleanup(table).unverifiedFilesKept()).isPositive();

    Files.move(underWay, late);
    assertThat(lance.scan()).hasSize(39);
  }

  @Test
  void indexFoldersThatAreAlreadyEmptyGoAndNoOtherFolder() throws IOException {
    lance.change(Tables::indexIds);
    Path empty = Files.createDirectory(table.resolve("_indices/" + UUID.randomUUID()));
    Path foreign = Files.createDirectory(table.resolve("_indices/mine"));

    Runs.LOCAL.cleanup(table, "dry_run=true");
    assertThat(empty).exists();
    Runs.LOCAL.cleanup(table);

    assertThat(empty).doesNotExist();
    assertThat(foreign).exists();
    Runs.LOCAL.verify(table);
  }
}

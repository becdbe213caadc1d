package io.laketender.table.lance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.report.CompactionReport;
import io.laketender.core.storage.Location;
import io.laketender.storage.local.LocalStore;
import io.laketender.testkit.FaultyStore;
import io.laketender.testkit.Operation;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceJudge;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.lance.Dataset;

/** Commits whose version may not be the table's, although their manifest was written. */
class StalledCommitsTest {
  private static final String THIRD_MANIFEST = "18446744073709551612.manifest";

  private final FaultyStore store = new FaultyStore(new LocalStore(false));
  private final Runs faulty = Runs.LOCAL.on(store);
  private Path table;
  private LanceJudge lance;

  @BeforeEach
  void twoFragments(@TempDir Path folder) {
    table = folder.resolve("events.lance");
    lance = Tables.withFragments(table, 10, 10);
  }

  @ParameterizedTest
  @EnumSource(names = {"LIST", "DELETE"})
  void aStaleCompactionIsTakenBackOnceTheStoreAnswersAndThenMadeAgain(Operation failing) {
    overtakeOurCommit(() -> store.on(failing).at(StalledCommitsTest::isInVersions).times(1).fail());

    CompactionReport.Table report = faulty.compact(table);

    assertThat(store.injected()).as("the stall and the failure").isEqualTo(2);
    assertThat(report.version()).isEqualTo(5);
    assertThat(lance.versions()).containsExactly(4L, 5L);
    assertThat(lance.fragmentRows()).containsExactly(22);
  }

  @Test
  void aCompactionThatCannotBeReadBackFailsAndKeepsItsFiles() {
    overtakeOurCommit(() -> store.on(Operation.LIST).at(StalledCommitsTest::isInVersions).fail());

    faulty.compactionFailure(table);

    assertThat(lance.atVersion(3).scanAndTake()).hasSize(20);
    assertThat(lance.scanAndTake()).hasSize(22);
  }

  @Test
  void aSecondTryDoesNotCommitFilesThatWentWithTheStaleVersion() {
    overtakeOurCommit(
        () -> {
          store.on(Operation.LIST).times(1).first(this::expireAllButTheLatest);
          store.on(Operation.LIST).times(1).fail();
        });

    faulty.compactionFailure(table);

    assertThat(lance.versions()).containsExactly(4L);
    assertThat(lance.scanAndTake()).hasSize(22);
  }

  @Test
  void aChangeOfConfigThatCannotBeReadBackIsNotReportedAsMade() {
    overtakeOurCommit(() -> store.on(Operation.LIST).at(StalledCommitsTest::isInVersions).fail());

    assertThatThrownBy(() -> faulty.configure(table, Map.of("owner", "search")))
        .hasMessageContaining("may or may not have changed");
  }

  @Test
  void aStaleVersionThatExpiresBeforeItIsReadBackIsMadeAgain() {
    overtakeOurCommit(() -> store.on(Operation.LIST).times(1).first(this::expireAllButTheLatest));

    faulty.configure(table, Map.of("owner", "search"));

    assertThat(lance.read(Dataset::getConfig)).containsEntry("owner", "search");
  }

  @Test
  void aVersionThatAnotherWriterHasStagedIsWaitedFor() {
    stageThirdManifest();
    store
        .on(Operation.LIST)
        .at(StalledCommitsTest::isInVersions)
        .after(5)
        .times(1)
        .first(() -> lance.append(Batches.sample(20, 1)));

    faulty.configure(table, Map.of("owner", "search"));

    assertThat(lance.atVersion(3).scan()).hasSize(21);
    assertThat(lance.read(Dataset::getConfig)).containsEntry("owner", "search");
  }

  @Test
  void aVersionThatAnExternalStoreMayHoldIsNotTaken() {
    Path staged = stageThirdManifest();
    Map<String, Long> before = Tables.files(table);

    assertThat(Runs.LOCAL.later(Duration.ofMinutes(5)).compactionFailure(table))
        .contains(staged.toString(), "external store");
    assertThat(Tables.files(table)).isEqualTo(before);
  }

  private Path stageThirdManifest() {
    Path staged = table.resolve("_versions/" + THIRD_MANIFEST + "-" + new UUID(1, 2));
    Tables.put(staged, "staged");
    return staged;
  }

  /** While our commit of version 3 stalls, versions 3 and 4 land and the first of them expires. */
  private void overtakeOurCommit(Runnable then) {
    store
        .on(Operation.PUT_IF_ABSENT)
        .at(Tables::isManifest)
        .times(1)
        .first(
            () -> {
              lance.append(Batches.sample(20, 1)).append(Batches.sample(21, 1));
              expireAllButTheLatest();
              then.run();
            });
  }

  private void expireAllButTheLatest() {
    Runs.LOCAL.cleanup(table, "older_than=0");
  }

  private static boolean isInVersions(Location location) {
    return location.path().contains("_versions");
  }
}

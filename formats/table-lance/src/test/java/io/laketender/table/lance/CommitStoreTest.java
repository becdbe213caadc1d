package io.laketender.table.lance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.Laketender;
import io.laketender.core.Maintenance;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.report.Report;
import io.laketender.core.storage.CommitStore;
import io.laketender.core.storage.CommitStore.Entry;
import io.laketender.core.storage.ForwardingStore;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.storage.local.LocalStore;
import io.laketender.testkit.InMemoryCommitStore;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceJudge;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A table that commits through a commit store, on storage that has no put-if-absent. */
class CommitStoreTest {
  private static final Options NO_HISTORY = Options.none().withText(CommonOptions.OLDER_THAN, "0");

  @TempDir Path folder;
  private Runnable beforeClaim = () -> {};
  private final CommitStore commits =
      new InMemoryCommitStore() {
        @Override
        public boolean putIfAbsent(Location table, Entry entry) {
          Runnable once = beforeClaim;
          beforeClaim = () -> {};
          once.run();
          return super.putIfAbsent(table, entry);
        }
      };
  private LanceJudge lance;
  private Location table;

  @BeforeEach
  void writeTwoVersions() throws IOException {
    folder = folder.toRealPath();
    table = Location.of(folder);
    lance =
        LanceJudge.of(folder).create("2.1", Batches.sample(0, 10)).append(Batches.sample(10, 10));
    commits.putIfAbsent(table, new Entry(1, manifest(1), 0));
    commits.putIfAbsent(table, new Entry(2, manifest(2), 0));
  }

  @Test
  void aStagedVersionIsReadWithoutAChangeAndFinishedByTheNextCommit() {
    stageAnAppend(3);
    Map<String, Long> before = Tables.files(folder);

    run(tables -> tables.optimize(NO_HISTORY.with(CommonOptions.DRY_RUN, true)).requireSuccess());
    run(tables -> assertThat(tables.plan(Options.none()).tasks().get(0).sources()).hasSize(3));
    assertThat(Tables.files(folder)).isEqualTo(before);

    run(tables -> tables.compact().requireSuccess());
    assertThat(lance.fragmentRows()).containsExactly(21);
    assertThat(commits.list(table, 3))
        .extracting(Entry::manifest)
        .containsExactly(manifest(3), manifest(4));
    assertThat(stagedFiles()).isEmpty();
  }

  @Test
  void aStagedVersionPassesVerifyAndIsBackedUp(@TempDir Path backup) {
    stageAnAppend(3);

    run(tables -> tables.verify(Options.none()).requireSuccess());
    run(tables -> tables.backup(Location.of(backup), Options.none()).requireSuccess());

    assertThat(LanceJudge.of(backup).scan()).hasSize(21);
  }

  @Test
  void aClaimThatIsLostIsMadeAgainOnTopOfTheWinner() {
    beforeClaim = () -> stageAnAppend(3);

    run(tables -> tables.compact().requireSuccess());

    assertThat(lance.fragmentRows()).containsExactlyInAnyOrder(20, 1);
    assertThat(commits.latest(table).map(Entry::version)).contains(lance.version());
    assertThat(stagedFiles()).isEmpty();
  }

  @Test
  void aWriterThatPassesTheStoreByIsNotOverwritten() {
    beforeClaim = () -> lance.append(Batches.sample(20, 1));

    run(tables -> tables.compact().requireSuccess());

    assertThat(lance.fragmentRows()).containsExactlyInAnyOrder(20, 1);
    assertThat(commits.list(table, 3))
        .extracting(Entry::manifest)
        .containsExactly(manifest(3), manifest(4));
  }

  @Test
  void cleanupKeepsAStagedVersionAndTakesWhatIsLeftOfOthers() {
    Tables.put(Path.of(manifest(2) + "-" + UUID.randomUUID()), "lost its claim");
    stageAnAppend(3);
    Path unclaimed = Path.of(manifest(4) + "-" + UUID.randomUUID());
    Tables.put(unclaimed, "about to be claimed");

    run(
        tables ->
            tables
                .cleanup(NO_HISTORY.with(CommonOptions.DELETE_UNVERIFIED, true))
                .requireSuccess());

    assertThat(lance.versions()).containsExactly(3L);
    assertThat(lance.scan()).hasSize(21);
    assertThat(stagedFiles())
        .singleElement()
        .asString()
        .endsWith(unclaimed.getFileName().toString());
    assertThat(commits.list(table, 0)).as("entries that hold stalled writers off").hasSize(3);

    run(Duration.ofHours(2), tables -> tables.cleanup(NO_HISTORY).requireSuccess());
    assertThat(commits.list(table, 0)).extracting(Entry::manifest).containsExactly(manifest(3));
  }

  @Test
  void aStoreThatLagsBehindTheTableStopsCommitsAndExpiry() {
    lance.append(Batches.sample(20, 1));

    assertRefused(Maintenance::compact, "without the commit store");
    assertRefused(tables -> tables.cleanup(NO_HISTORY), "without the commit store");
  }

  @Test
  void aStoreThatHasNeverHeardOfTheTableTakesNoCommit() {
    commits.remove(table, 1);
    commits.remove(table, 2);

    assertRefused(Maintenance::compact, "may commit elsewhere");
  }

  @Test
  void aLostLatestManifestIsRepairedUnderThePlainLocation(@TempDir Path backup) throws IOException {
    run(tables -> tables.backup(Location.of(backup), Options.none()).requireSuccess());
    Files.delete(Path.of(manifest(2).toString()));
    assertRefused(Maintenance::compact, "repair --from");

    Runs.LOCAL
        .call(folder, plain -> plain.repair(Location.of(backup), Options.none()))
        .requireSuccess();

    run(tables -> tables.compact().requireSuccess());
    assertThat(lance.fragmentRows()).containsExactly(20);
  }

  @Test
  void anEntryWithoutItsManifestStopsEverything() {
    commits.putIfAbsent(table, new Entry(3, manifest(3), 0));
    assertRefused(tables -> tables.cleanup(NO_HISTORY), "is missing");

    commits.replace(
        table, new Entry(3, table.parent().resolve("other/_versions/" + manifest(3).name()), 0));
    assertRefused(Maintenance::compact, "not its manifest");
  }

  private void assertRefused(Function<Maintenance, Report> call, String reason) {
    Map<String, Long> before = Tables.files(folder);
    assertThatThrownBy(() -> run(tables -> call.apply(tables).requireSuccess()))
        .hasMessageContaining(reason);
    assertThat(Tables.files(folder)).isEqualTo(before);
  }

  /** Leaves what a writer does that dies right after its claim. */
  private void stageAnAppend(long version) {
    lance.append(Batches.sample(20, 1));
    Path staged = Path.of(manifest(version) + "-" + UUID.randomUUID());
    assertThat(new File(manifest(version).toString()).renameTo(staged.toFile())).isTrue();
    commits.putIfAbsent(table, new Entry(version, Location.of(staged), 0));
  }

  private List<String> stagedFiles() {
    return Tables.files(folder).keySet().stream()
        .filter(file -> file.contains(".manifest-"))
        .toList();
  }

  private Location manifest(long version) {
    return table.resolve("_versions/" + Long.toUnsignedString(~version) + ".manifest");
  }

  private void run(Consumer<Maintenance> call) {
    run(Duration.ZERO, call);
  }

  private void run(Duration later, Consumer<Maintenance> call) {
    ObjectStore disk =
        new ForwardingStore(new LocalStore(false)) {
          @Override
          public boolean putIfAbsent(Location location, byte[] content) {
            throw new AssertionError("this storage has no put-if-absent");
          }
        };
    try (Laketender tender =
        Laketender.builder()
            .store("file", disk)
            .commitStore("file+heap", (parameters, options) -> commits)
            .clock(Clock.offset(Clock.systemUTC(), later))
            .build()) {
      call.accept(tender.open("file+heap://" + folder));
    }
  }
}

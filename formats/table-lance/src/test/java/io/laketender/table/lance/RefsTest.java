package io.laketender.table.lance;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.option.Options;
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
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.lance.BasePath;
import org.lance.Ref;
import org.lance.WriteParams.WriteMode;

/** Tags, branches, shallow clones and other base paths. */
class RefsTest {
  private static final String[] EVERYTHING = {"older_than=0", "delete_unverified=true"};

  @TempDir Path folder;
  private Path table;
  private LanceJudge lance;

  @BeforeEach
  void fourVersions() {
    table = folder.resolve("events.lance");
    lance = Tables.withFragments(table, 10, 10, 10, 10);
  }

  @Test
  void taggedAndForkedVersionsAreKeptAndNamed() throws IOException {
    lance.tag("first", 1);
    LanceJudge branch = branch("team/dev", Ref.ofMain(2)).delete("id = 1");
    lance.change(dataset -> dataset.tags().create("on-dev", Ref.ofBranch("team/dev", 3)));
    List<List<Object>> onBranch = branch.scanAndTake();
    lance.write(Batches.sample(500, 10), writer -> writer.mode(WriteMode.OVERWRITE));

    // Through a link, the branch's base path does not spell the table's location.
    Path link = Files.createSymbolicLink(folder.resolve("link"), table);
    CleanupReport.Pruned report = Runs.LOCAL.cleanup(link, EVERYTHING);

    assertThat(lance.versions()).containsExactly(1L, 2L, 5L);
    assertThat(report.held())
        .flatExtracting(Version::heldBy)
        .containsExactly("tag first", "branch team/dev");
    assertThat(branch.scanAndTake()).isEqualTo(onBranch);
    assertThat(lance.at(Ref.ofTag("on-dev")).scan()).isEqualTo(onBranch);
  }

  @Test
  void pruneTaggedRemovesExpiredTagsWithTheirVersionsAndNoOthers() {
    lance.tag("first", 1).tag("last", 4);

    CleanupReport.Pruned report = Runs.LOCAL.cleanup(table, "older_than=0", "prune_tagged=true");

    assertThat(lance.versions()).containsExactly(4L);
    assertThat(Tables.files(table.resolve("_refs/tags"))).containsOnlyKeys("last.json");
    assertThat(report.warnings()).singleElement().asString().contains("first", "removed");
  }

  @Test
  void aTagOrBranchThatIsMadeAfterThePlanStillResolves() {
    Runs.LOCAL.compact(table);
    FaultyStore store = new FaultyStore(new LocalStore(false));
    store
        .on(Operation.LIST)
        .at(listed -> listed.name().equals("data"))
        .times(1)
        .first(
            () -> {
              lance.tag("late", 1);
              branch("late-branch", Ref.ofMain(3));
            });

    Runs.LOCAL.on(store).cleanup(table, "older_than=0", "prune_tagged=true");

    assertThat(lance.versions()).containsExactly(1L, 3L, 5L);
    assertThat(lance.at(Ref.ofTag("late")).scan()).hasSize(10);
    assertThat(lance.at(Ref.ofBranch("late-branch")).scan()).hasSize(30);
  }

  @Test
  void aTagThatLandsJustBeforeItsManifestIsDeletedGetsItsVersionBack() {
    List<List<Object>> rows = lance.atVersion(1).scan();
    Runs.LOCAL.compact(table);
    FaultyStore disk = new FaultyStore(new LocalStore(false));
    disk.on(Operation.DELETE)
        .at(Tables::isManifest)
        .times(1)
        .first(() -> lance.change(dataset -> dataset.tags().create("late", Ref.ofMain(1))));

    CleanupReport.Pruned report = Runs.LOCAL.on(disk).cleanup(table, EVERYTHING);

    assertThat(lance.at(Ref.ofTag("late")).scan()).isEqualTo(rows);
    assertThat(report.expired()).extracting(Version::number).containsExactly(2L, 3L, 4L);
    assertThat(report.warnings()).containsExactly("version 1 was put back for its new tag late");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aShallowCloneInTheSameFolderKeepsItsSourcesFilesUntilItNeedsThemNoMore(boolean wholeFolder) {
    Path clone = folder.resolve("clone.lance");
    lance.change(dataset -> dataset.shallowClone(clone.toString(), Ref.ofMain(4)).close());
    List<List<Object>> rows = LanceJudge.of(clone).scanAndTake();
    Runs.LOCAL.compact(table);

    Runs.LOCAL
        .call(wholeFolder ? folder : table, opened -> opened.cleanup(Runs.options(EVERYTHING)))
        .requireSuccess();

    assertThat(LanceJudge.of(clone).scanAndTake()).isEqualTo(rows);
    Runs.LOCAL.optimize(clone, EVERYTHING);
    Runs.LOCAL.cleanup(table, EVERYTHING);
    assertThat(Tables.files(table.resolve("data"))).hasSize(1);
  }

  @Test
  void aBranchWhoseRefIsNotWrittenYetKeepsItsFiles() throws IOException {
    LanceJudge branch = branch("dev", Ref.ofMain(4));
    Path ref = table.resolve("_refs/branches/dev.json");
    Path aside = Files.move(ref, folder.resolve("dev.json"));

    Runs.LOCAL.optimize(table, EVERYTHING);

    Files.move(aside, ref);
    assertThat(branch.scanAndTake()).hasSize(40);
  }

  @Test
  void aBranchIsCompactedAndCleanedWithoutTouchingItsParent() {
    LanceJudge branch =
        branch("dev", Ref.ofMain(3)).delete("id = 1").delete("id = 2").delete("id = 3");
    lance.change(dataset -> dataset.tags().create("on-dev", Ref.ofBranch("dev", 4)));
    LanceJudge child = branch("dev/child", Ref.ofBranch("dev", 5));
    List<List<Object>> rows = branch.scanAndTake();
    Map<Long, List<List<Object>>> main = Tables.history(lance);

    Runs.LOCAL.optimize(table, "branch=dev", "older_than=0", "delete_unverified=true");

    assertThat(branch.scanAndTake()).isEqualTo(rows);
    assertThat(branch.fragmentRows()).containsExactly(27);
    assertThat(branch.versions()).containsExactly(4L, 5L, 7L);
    assertThat(child.scanAndTake()).hasSize(28);
    assertThat(Tables.history(lance)).isEqualTo(main);
    assertThat(branch.delete("id = 4").scan()).hasSize(26);
    Runs.LOCAL.verify(table, "branch=dev", "full=true");
  }

  @Test
  void aBranchThatIsOpenedByItsFolderStillHonoursItsTags() {
    LanceJudge branch = branch("dev", Ref.ofMain(2)).delete("id = 1").delete("id = 2");
    lance.change(dataset -> dataset.tags().create("on-dev", Ref.ofBranch("dev", 3)));

    Runs.LOCAL.cleanup(table.resolve("tree/dev"), EVERYTHING);

    assertThat(branch.versions()).containsExactly(3L, 4L);
  }

  @Test
  void referencedBranchAlsoCleansBranchesByTheirOwnRetention() {
    Runs.LOCAL.configure(
        table,
        Map.of("lance.auto_cleanup.retain_versions", "2", "lance.auto_cleanup.older_than", "0"));
    LanceJudge branch =
        branch("dev", Ref.ofMain(5)).delete("id = 1").delete("id = 2").delete("id = 3");

    Runs.LOCAL.cleanup(table);
    assertThat(branch.versions()).hasSize(4);

    Runs.LOCAL.configure(table, Map.of("lance.auto_cleanup.referenced_branch", "true"));
    CleanupReport report = Runs.LOCAL.call(table, opened -> opened.cleanup(Options.none()));

    assertThat(report.histories())
        .extracting(CleanupReport.Pruned::name)
        .containsExactly(table + "/tree/dev", table.toString());
    assertThat(branch.versions()).containsExactly(7L, 8L);
  }

  @Test
  void anUnknownBranchIsRefused() {
    assertThat(Runs.LOCAL.compactionFailure(table, "branch=nope")).contains("no branch 'nope'");
    assertThat(Runs.LOCAL.cleanupFailure(table, "branch=../..")).contains("no branch '../..'");
  }

  @Test
  void aShallowCloneIsCompactedIntoItsOwnFolderAndNeverDeletesFromItsSource() {
    lance.delete("id = 5");
    Path clone = folder.resolve("clone.lance");
    lance.change(dataset -> dataset.shallowClone(clone.toString(), Ref.ofMain(5)).close());
    LanceJudge cloned = LanceJudge.of(clone).append(Batches.sample(100, 10));
    List<List<Object>> rows = cloned.scanAndTake();
    Map<String, Long> source = Tables.files(table);

    Runs.LOCAL.optimize(clone, EVERYTHING);

    assertThat(cloned.scanAndTake()).isEqualTo(rows);
    assertThat(cloned.fragmentRows()).containsExactly(49);
    assertThat(Tables.files(clone.resolve("data"))).hasSize(1);
    assertThat(Tables.files(table)).isEqualTo(source);
  }

  @ParameterizedTest
  @ValueSource(strings = {"elsewhere", "based.lance/data"})
  void filesUnderAnotherBaseAreReadButStayWhileAVersionNamesThem(String place) {
    Path based = folder.resolve("based.lance");
    BasePath base = new BasePath(1, Optional.of("hot"), folder.resolve(place).toString(), false);
    LanceJudge judge =
        LanceJudge.of(based)
            .write(
                Batches.sample(0, 20),
                writer ->
                    writer
                        .mode(WriteMode.CREATE)
                        .maxRowsPerFile(10)
                        .initialBases(List.of(base))
                        .targetBases(List.of("hot")));
    List<List<Object>> rows = judge.scanAndTake();

    Runs.LOCAL.optimize(based, "retain_versions=2", "delete_unverified=true");

    assertThat(judge.fragmentRows()).containsExactly(20);
    assertThat(Tables.history(judge)).isEqualTo(Map.of(1L, rows, 2L, rows));
  }

  private LanceJudge branch(String name, Ref from) {
    lance.at(from).change(dataset -> dataset.createBranch(name, from).close());
    return lance.at(Ref.ofBranch(name));
  }
}

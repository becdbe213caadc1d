package io.laketender.cli;

import static io.laketender.cli.Run.laketender;
import static io.laketender.cli.Run.laketenderWith;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.Laketender;
import io.laketender.core.storage.Location;
import io.laketender.storage.local.LocalStore;
import io.laketender.testkit.FaultyStore;
import io.laketender.testkit.InMemoryStore;
import io.laketender.testkit.Operation;
import io.laketender.testsupport.lance.LanceDbJudge;
import io.laketender.testsupport.lance.LanceFixtures;
import io.laketender.testsupport.lance.LanceJudge;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.lance.Dataset;
import org.lance.Ref;

class LanceBackupTest {
  private final FaultyStore disk = new FaultyStore(new LocalStore());

  @TempDir Path folder;

  @Test
  void besideALiveWriterItReadsWholeAndRepairsItsSource() throws Exception {
    Path table = table("small_appends");
    Path copy = folder.resolve("vault/t.lance");
    Path stop = folder.resolve("stop");
    LanceDbJudge source = LanceDbJudge.of(table);
    long first = LanceJudge.of(table).version();
    CompletableFuture<?> writer =
        CompletableFuture.runAsync(
            () ->
                source.run(
                    """
                    const rows = await table.query().limit(5).toArrow();
                    for (let id = 0; !process.mainModule.require("fs").existsSync("%s"); id++) {
                      await table.add(rows);
                      await table.delete("id = " + id);
                      if (id %% 4 == 3) await table.optimize();
                      await new Promise((done) => setTimeout(done, 50));
                    }
                    """
                        .formatted(stop)));
    Set<Long> taken = new TreeSet<>();
    try {
      while (taken.stream().filter(version -> version > first).count() < 2 && !writer.isDone()) {
        taken.add(
            laketender("backup", table, copy, "--json").succeeds().number("/histories/0/version"));
        Thread.sleep(100);
      }
    } finally {
      Files.createFile(stop);
      writer.join();
    }

    assertThat(LanceJudge.of(copy).versions()).containsExactlyElementsOf(taken);
    for (long version : taken) {
      assertThat(LanceJudge.of(copy).atVersion(version).scan())
          .isEqualTo(LanceJudge.of(table).atVersion(version).scan());
    }
    laketender("backup", table, copy, "--all-versions").succeeds();
    var rows = LanceDbJudge.of(copy).scan();
    Damage.removeAThird(table);
    laketender("verify", table).exitsWith(1);
    laketender("repair", table, "--from", copy).succeeds();
    laketender("verify", table, "--full").succeeds();
    assertThat(source.scan()).isNotEmpty().isEqualTo(rows);
  }

  @ParameterizedTest
  @ValueSource(strings = {"blob_v2", "index_scalar_deferred", "manifest_names_v1", "overlays"})
  void everyKindOfFileIsCopiedAndPutBack(String fixture) throws IOException {
    Path table = table(fixture);
    Path copy = folder.resolve("copy");
    laketender("backup", table, copy, "--all-versions").succeeds();
    laketender("verify", copy, "--full").succeeds();
    Map<Path, Long> before = Disk.files(table);

    List<Path> removed =
        Damage.removeAThird(
            table.resolve("data"), table.resolve("_deletions"), table.resolve("_indices"));
    Run dry = laketender("repair", table, "--from", copy, "--dry-run", "--json").succeeds();
    assertThat(removed).noneMatch(Files::exists);
    Run real = laketender("repair", table, "--from", copy, "--json").succeeds();

    assertThat(real.json().findValuesAsText("file"))
        .containsExactlyInAnyOrderElementsOf(removed.stream().map(Path::toString).toList())
        .isEqualTo(dry.json().findValuesAsText("file"));
    assertThat(Disk.files(table)).isEqualTo(before);
    laketender("verify", table, "--full").succeeds();
  }

  @Test
  void aCloneWithBranchesAndTagsNeedsNothingOfItsSources() throws IOException {
    Path origin = table("index_scalar");
    Path clone = folder.resolve("clones/clone.lance");
    LanceJudge.of(origin)
        .change(
            dataset ->
                dataset.shallowClone(clone.toString(), Ref.ofMain(dataset.version())).close());
    LanceJudge judge = LanceJudge.of(clone);
    judge.tag("cloned", judge.version()).append(judge.firstRows(3));
    judge.change(
        dataset -> {
          try (Dataset branch = dataset.createBranch("team/dev", Ref.ofMain(dataset.version()))) {
            branch.delete("id < 2");
          }
        });
    List<Ref> refs = List.of(Ref.ofMain(), Ref.ofTag("cloned"), Ref.ofBranch("team/dev"));
    var before = refs.stream().map(ref -> judge.at(ref).scan()).toList();
    var found = judge.scan(options -> options.filter("id = 1"));
    Path copy = folder.resolve("copy");

    assertThat(laketender("backup", clone, copy).succeeds().out())
        .contains("tags are left out", "cloned");
    laketender("backup", clone, copy, "--all-versions").succeeds();
    Damage.removeAThird(origin.resolve("data"), clone.resolve("tree/team/dev/_deletions"));
    Damage.cutShort(Disk.anyFile(clone.resolve("_versions")));
    laketender("repair", clone, "--from", copy).succeeds();
    assertThat(refs.stream().map(ref -> judge.at(ref).scan())).isEqualTo(before);

    Damage.hide(origin);
    Damage.hide(clone);
    assertThat(refs.stream().map(ref -> LanceJudge.of(copy).at(ref).scan())).isEqualTo(before);
    assertThat(LanceJudge.of(copy).scan(options -> options.filter("id = 1")))
        .isNotEmpty()
        .isEqualTo(found);
  }

  @Test
  void aFolderGoesToAnotherStoreAndBack() throws IOException {
    Path one = table("small_appends");
    Path other = table("deletes_updates");
    InMemoryStore vault = new InMemoryStore();
    Consumer<Laketender.Builder> setUp = builder -> builder.store("mem", vault);

    laketenderWith(setUp, "backup", one.getParent(), "mem://vault/db", "--dry-run").succeeds();
    assertThat(vault.list(Location.parse("mem://vault"))).isEmpty();
    laketenderWith(setUp, "backup", one.getParent(), "mem://vault/db").succeeds();
    laketenderWith(setUp, "backup", "mem://vault/db", folder.resolve("restored")).succeeds();

    for (Path table : List.of(one, other)) {
      assertThat(LanceJudge.of(folder.resolve("restored").resolve(table.getFileName())).scan())
          .isEqualTo(LanceJudge.of(table).scan());
    }
  }

  @Test
  void aRunThatStopsLeavesTheLastBackupAndIsResumed() {
    Path table = table("small_appends");
    Path copy = folder.resolve("copy");
    LanceJudge source = LanceJudge.of(table);
    disk.on(Operation.FINISH).after(3).fail();
    backUpOnFaultyDisk(table, copy).exitsWith(1);
    laketender("verify", copy).failsWith(1, "has no manifest");

    Run resumed = laketender("backup", table, copy, "--json").succeeds();
    assertThat(resumed.number("/histories/0/files_kept")).isEqualTo(2);
    var rows = source.scan();

    source.append(source.firstRows(2));
    disk.heal();
    disk.on(Operation.FINISH).at(file -> file.name().endsWith(".manifest")).fail();
    backUpOnFaultyDisk(table, copy).exitsWith(1);
    assertThat(LanceJudge.of(copy).scan()).isEqualTo(rows);

    assertThat(
            laketender("backup", table, copy, "--json")
                .succeeds()
                .number("/histories/0/files_copied"))
        .isZero();
    assertThat(LanceJudge.of(copy).scan()).isEqualTo(source.scan());
  }

  @Test
  void aCleanupMeanwhileMovesTheBackupOnToTheNewVersion() {
    Path table = table("small_appends");
    Path copy = folder.resolve("copy");
    disk.on(Operation.FINISH)
        .after(2)
        .times(1)
        .first(() -> laketender("optimize", table, "--cleanup-older-than=0").succeeds());

    backUpOnFaultyDisk(table, copy).succeeds();

    assertThat(disk.injected()).isOne();
    assertThat(LanceJudge.of(copy).fragmentRows()).hasSize(1);
    assertThat(LanceJudge.of(copy).scan()).isEqualTo(LanceJudge.of(table).scan());
  }

  @Test
  void damageIsNotCopiedAndAFullRunReplacesACopyThatHasDecayed() throws IOException {
    Path table = table("small_appends");
    Path copy = folder.resolve("copy");
    Path file = Disk.anyFile(table.resolve("data"));
    byte[] content = Files.readAllBytes(file);
    Files.write(file, new byte[content.length]);
    laketender("backup", table, copy)
        .failsWith(1, "no new backup", file.toString(), "repair --from");
    assertThat(copy.resolve("_versions")).doesNotExist();

    Files.write(file, content);
    laketender("backup", table, copy).succeeds();
    Path copied = copy.resolve(table.relativize(file));
    Damage.flipAByte(copied);
    laketender("backup", table, copy, "--full").succeeds();
    assertThat(copied).hasBinaryContent(content);
  }

  @Test
  void aDestinationThatOverlapsOrHoldsSomethingElseIsRefused() throws IOException {
    Path table = table("small_appends");
    Path other = table("deletes_updates");
    Path copy = folder.resolve("copy");
    Path link = Files.createSymbolicLink(folder.resolve("link"), table);
    laketender("backup", table, copy).succeeds();
    LanceJudge.of(copy).delete("id = 1");
    Map<Path, Long> before = Disk.files(folder);

    laketender("backup", table, link.resolve("inside")).failsWith(1, "overlaps");
    laketender("backup", table, folder).failsWith(1, "overlaps");
    laketender("backup", table.getParent(), table.resolveSibling("inside"))
        .failsWith(1, "overlaps");
    laketender("backup", table, other).failsWith(1, "neither empty nor a backup");
    laketender("backup", other, copy).failsWith(1, "is a backup of " + table);
    laketender("backup", table, copy).failsWith(1, "has been written to");
    laketender("backup", table, "ducklake:copy").failsWith(2, "a backup is a folder");

    assertThat(Disk.files(folder)).isEqualTo(before);
  }

  private Run backUpOnFaultyDisk(Path table, Path copy) {
    return laketenderWith(
        builder -> builder.store(Location.LOCAL_SCHEME, disk),
        "backup",
        table,
        copy,
        "--num-threads=1");
  }

  private Path table(String fixture) {
    return LanceFixtures.copy(fixture, folder.resolve("db"));
  }
}

package io.laketender.table.lance;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.Laketender;
import io.laketender.core.Maintenance;
import io.laketender.core.storage.Location;
import io.laketender.storage.local.LocalStore;
import io.laketender.table.lance.internal.layout.ManifestFile;
import io.laketender.table.lance.internal.layout.TableFolder;
import io.laketender.table.lance.internal.layout.TableHead;
import io.laketender.testkit.ManualClock;
import io.laketender.testsupport.lance.LanceJudge;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.lance.Ref;

/** A cleanup finds the shallow clones beside its table, even those that are hard to tell. */
class ClonesTest {
  @TempDir Path folder;
  private Path table;
  private LanceJudge lance;

  @BeforeEach
  void twoFragments() {
    table = folder.resolve("my events.lance");
    lance = Tables.withFragments(table, 10, 10);
  }

  @Test
  void aCloneMayHaveAnyName() {
    Path clone = cloneAs("experiment");
    Tables.put(folder.resolve("notes/readme.txt"), "no table");

    assertThat(Runs.LOCAL.optimize(table, "older_than=0").cleanup().histories().get(0).warnings())
        .isEmpty();

    assertThat(LanceJudge.of(clone).scanAndTake()).hasSize(20);
  }

  @Test
  void aCloneMaySpellItsSourceWithEscapes() throws IOException {
    ManifestFile first = latestManifest(cloneAs("clone.lance"));
    var manifest = first.manifest().toBuilder();
    manifest.getBasePathsBuilder(0).setPath("s3://mounted/my%20events.lance");
    Files.write(Path.of(first.location().toString()), first.encode(manifest, List.of()));

    Runs.LOCAL.optimize(table, "older_than=0");

    assertThat(Tables.files(table.resolve("data"))).hasSize(3);
  }

  @Test
  void aCloneWithADamagedPastStopsTheCleanup() {
    Path clone = cloneAs("clone.lance");
    Location first = latestManifest(clone).location();
    LanceJudge.of(clone).delete("id = 1");
    Tables.put(Path.of(first.toString()), "no longer a manifest");
    Runs.LOCAL.compact(table);

    assertThat(Runs.LOCAL.cleanupFailure(table, "older_than=0")).contains(first.name());

    assertThat(LanceJudge.of(clone).scanAndTake()).hasSize(19);
  }

  @Test
  void aTableThatIsMadeAnewAsACloneIsNoticedByATargetThatStaysOpen() throws IOException {
    Tables.withFragments(folder.resolve("staging.lance"), 1);
    ManualClock clock = new ManualClock(Instant.now());
    try (Laketender tender =
        Laketender.builder().store("file", new LocalStore(false)).clock(clock).build()) {
      Maintenance source = tender.open(table.toString());
      source.cleanup(Runs.options("older_than=0")).requireSuccess();
      Files.move(folder.resolve("staging.lance"), folder.resolve("dropped"));
      Path clone = cloneAs("staging.lance");
      clock.advance(Duration.ofMinutes(5));

      source.optimize(Runs.options("older_than=0")).requireSuccess();

      assertThat(LanceJudge.of(clone).scanAndTake()).hasSize(20);
    }
  }

  private Path cloneAs(String name) {
    Path clone = folder.resolve(name);
    lance.change(dataset -> dataset.shallowClone(clone.toString(), Ref.ofMain(2)).close());
    return clone;
  }

  private static ManifestFile latestManifest(Path table) {
    return TableHead.readAsStored(new LocalStore(false), TableFolder.main(Location.of(table)))
        .file();
  }
}

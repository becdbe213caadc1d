package io.laketender.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.storage.Location;
import io.laketender.storage.local.LocalStore;
import io.laketender.testkit.FaultyStore;
import io.laketender.testkit.Operation;
import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.LakeCase;
import io.laketender.testsupport.ducklake.TestLake;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceJudge;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A store that refuses to delete one file. */
class DeniedDeleteTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"cleanup", "optimize"})
  void onALanceTableTheCommandExitsWithOneAndReportsOnlyWhatWent(String command)
      throws IOException {
    Path table = folder.resolve("50% of a:b.lance");
    LanceJudge.of(folder.resolve("plain.lance"))
        .create("2.1", Batches.sample(0, 5))
        .append(Batches.sample(5, 5))
        .compact();
    Files.move(folder.resolve("plain.lance"), table);
    Path replaced = Disk.anyFile(table.resolve("_transactions"));

    assertDenied(
        replaced,
        table,
        command,
        table,
        command.equals("cleanup") ? "--older-than=0" : "--cleanup-older-than=0");
  }

  @Test
  void onALakeTheCommandExitsWithOneAndReportsOnlyWhatWent() {
    try (TestLake lake =
        LakeCase.named("merge_partition_identity").load(CatalogKind.SQLITE, folder)) {
      Path replaced = Disk.anyFile(lake.dataPath());
      Run.laketender("compact", lake.target()).succeeds();

      assertDenied(replaced, lake.dataPath(), "cleanup", lake.target(), "--cleanup-all");
    }
  }

  private static void assertDenied(Path denied, Path root, Object... arguments) {
    FaultyStore disk = new FaultyStore(new LocalStore(false));
    disk.on(Operation.DELETE).at(Location.of(denied)::equals).fail();
    Set<Path> gone = new TreeSet<>(Disk.files(root).keySet());

    Run run =
        Run.laketenderWith(
            builder -> builder.store(Location.LOCAL_SCHEME, disk),
            Stream.concat(Stream.of(arguments), Stream.of("--json")).toArray());

    run.failsWith(1, "could not delete 1 unused file", denied.toString());
    gone.removeAll(Disk.files(root).keySet());
    gone.removeIf(file -> file.toString().endsWith(".manifest"));
    assertThat(run.json().findValue("deleted"))
        .extracting(file -> Path.of(file.asText()))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(gone);
    assertThat(denied).exists();
  }
}

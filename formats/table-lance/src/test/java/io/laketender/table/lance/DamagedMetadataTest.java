package io.laketender.table.lance;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.LaketenderException;
import io.laketender.core.concurrent.Workers;
import io.laketender.core.option.Options;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.table.Environment;
import io.laketender.core.table.ManifestStore;
import io.laketender.storage.local.LocalStore;
import io.laketender.table.lance.internal.layout.StoredFragments;
import io.laketender.table.lance.proto.Manifest;
import io.laketender.testsupport.lance.LanceFixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Seeded damage to the files that this adapter parses ends in success or in an explained error. */
class DamagedMetadataTest {
  private static final int MUTATIONS = 150;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "stable_row_ids, _versions",
    "index_scalar_deferred, _versions",
    "overlays, _versions",
    "deletes_updates, _deletions",
    "deletes_bitmap, _deletions"
  })
  void noMutationEndsInARawException(String fixture, String subfolder) throws IOException {
    Path table = LanceFixtures.copy(fixture, folder);
    Runs.LOCAL.cleanup(table, "older_than=0");
    Path file = table.resolve(subfolder).resolve(Tables.files(table.resolve(subfolder)).firstKey());
    byte[] sound = Files.readAllBytes(file);
    Random random = new Random(1);
    int refused = 0;

    for (int mutation = 0; mutation < MUTATIONS; mutation++) {
      byte[] damaged = sound.clone();
      for (int bytes = 1 + random.nextInt(3); bytes > 0; bytes--) {
        damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
      }
      Files.write(file, damaged);
      try {
        readAllMetadata(table);
      } catch (LaketenderException e) {
        assertThat(e).hasMessageContaining(table.toString());
        refused++;
      }
    }

    assertThat(refused).isPositive();
  }

  private void readAllMetadata(Path table) {
    ObjectStore store = new LocalStore(false);
    Environment environment =
        new Environment(store, Clock.systemUTC(), Workers.NONE, folder, 1 << 20);
    try (ManifestStore opened = new LanceTableFormat().open(table.toString(), environment).get(0)) {
      opened.snapshot("table", Options.none()).details();
      opened.history(Options.none(), Instant.now()).unreached(Set.of(), List.of());
    }
    Manifest manifest = Manifests.readLatest(table);
    manifest
        .getFragmentsList()
        .forEach(new StoredFragments(store, Location.of(table), manifest)::load);
  }
}

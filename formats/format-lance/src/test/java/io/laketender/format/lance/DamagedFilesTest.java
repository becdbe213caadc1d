package io.laketender.format.lance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.LaketenderException;
import io.laketender.format.lance.internal.DataFiles;
import io.laketender.format.lance.internal.model.DataFile;
import io.laketender.format.lance.internal.model.RewriteMode;
import io.laketender.format.lance.internal.model.RewriteRequest;
import io.laketender.format.lance.internal.model.StoredFragment;
import io.laketender.format.lance.internal.proto.SchemaRecord;
import io.laketender.storage.local.LocalStore;
import io.laketender.testkit.InMemoryStore;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceFixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.roaringbitmap.RoaringBitmap;

/**
 * Seeded damage to valid files ends in success or in an error that names the file, never in a raw
 * exception.
 */
class DamagedFilesTest {
  private static final int ROUNDS = Integer.getInteger("laketender.fuzz.rounds", 300);
  private static final int METADATA_BYTES = 6000;

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "types_legacy",
        "types_v2_0",
        "types_v2_1",
        "types_v2_2",
        "large_values_v2_0",
        "large_values_v2_2",
        "blob_v1_v2_1"
      })
  void damageIsReportedWithTheFilesName(String fixture) throws IOException {
    JudgedTable table = new JudgedTable(LanceFixtures.copy(fixture, folder));
    SchemaRecord schema = table.schema();
    StoredFragment fragment = table.fragments().get(1);
    DataFile file = fragment.files().get(0);
    byte[] valid = Files.readAllBytes(Path.of(file.location().toString()));
    RewriteRequest request = table.request(List.of(fragment), file.version(), RewriteMode.REENCODE);
    Random random = new Random(fixture.hashCode());
    int refused = 0;
    for (int round = 0; round < ROUNDS; round++) {
      InMemoryStore store = new InMemoryStore();
      store.put(file.location(), damaged(valid, random));
      try {
        DataFiles.fingerprint(schema, request.sources(), new DirectContext(store, 64 << 20));
      } catch (LaketenderException e) {
        assertThat(e).as("round %d", round).hasMessageContaining(file.location().name());
        refused++;
      }
    }
    assertThat(refused).isPositive();
  }

  @Test
  void aTruncatedFileIsNamedWithBothSizes() throws IOException {
    JudgedTable table = new JudgedTable(LanceFixtures.copy("small_appends", folder));
    SchemaRecord schema = table.schema();
    StoredFragment fragment = table.fragments().get(1);
    DataFile file = fragment.files().get(0);
    Files.write(Path.of(file.location().toString()), new byte[100]);

    assertThatThrownBy(() -> DataFiles.checkFooters(schema, fragment, new LocalStore(false)))
        .hasMessageContainingAll(
            file.location().name(), "it has 100 bytes, but the table records " + file.size());
  }

  @ParameterizedTest
  @ValueSource(strings = {"legacy", "2.1"})
  void ofTwoFilesThatHoldAFieldTheFirstIsRead(String version) {
    JudgedTable table = new JudgedTable(folder.resolve("t.lance"));
    List<List<Object>> first = table.judge().create(version, Batches.sample(0, 5)).scan();
    table.judge().append(Batches.sample(5, 5));
    List<DataFile> files = table.fragments().stream().map(each -> each.files().get(0)).toList();

    StoredFragment both = new StoredFragment(0, 5, files, new RoaringBitmap(), List.of());

    assertThat(JudgedTable.weRead(table.schema(), List.of(both))).isEqualTo(first);
  }

  private static byte[] damaged(byte[] valid, Random random) {
    byte[] bytes = valid.clone();
    int region = random.nextBoolean() ? bytes.length : Math.min(bytes.length, METADATA_BYTES);
    for (int left = 1 + random.nextInt(random.nextBoolean() ? 2 : 30); left > 0; left--) {
      bytes[bytes.length - 1 - random.nextInt(region)] =
          (byte) (random.nextBoolean() ? random.nextInt() : -random.nextInt(2));
    }
    return bytes;
  }
}

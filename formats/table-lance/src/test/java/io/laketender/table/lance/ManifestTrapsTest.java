package io.laketender.table.lance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.storage.local.LocalStore;
import io.laketender.table.lance.proto.Manifest;
import io.laketender.testkit.FaultyStore;
import io.laketender.testkit.Operation;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceJudge;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.lance.CommitBuilder;
import org.lance.Dataset;
import org.lance.Transaction;
import org.lance.WriteParams.WriteMode;
import org.lance.operation.Append;

/** What a commit must carry forward or leave behind, and what lies outside the history. */
class ManifestTrapsTest {
  private static final long STABLE_ROW_IDS = 2;
  private static final long COVERING_INDEXES_AND_MIXED_VERSIONS = 128 | 256;

  @TempDir Path folder;
  private Path table;
  private LanceJudge lance;

  @BeforeEach
  void twoFragments() {
    table = folder.resolve("events.lance");
    lance = Tables.withFragments(table, 10, 10);
  }

  @Test
  void aDetachedVersionKeepsItsFiles() {
    long detached =
        lance.read(
            dataset -> {
              Append again =
                  Append.builder()
                      .fragments(List.of(dataset.getFragments().get(0).metadata()))
                      .build();
              try (Transaction transaction =
                      new Transaction.Builder().readVersion(2).operation(again).build();
                  Dataset committed =
                      new CommitBuilder(dataset).detached(true).execute(transaction)) {
                return committed.version();
              }
            });
    Set<String> files = Tables.files(table.resolve("data")).keySet();

    Runs.LOCAL.optimize(table, "older_than=0", "delete_unverified=true");

    assertThat(lance.versions()).containsExactly(3L);
    assertThat(table.resolve("_versions/d" + Long.toUnsignedString(detached) + ".manifest"))
        .exists();
    assertThat(Tables.files(table.resolve("data")).keySet()).hasSize(3).containsAll(files);
  }

  @Test
  void whatBelongsToOneVersionIsNotInherited() {
    Manifests.amendLatest(
        table,
        manifest ->
            manifest
                .setTag("second")
                .setAuxiliaryDataPosition(7)
                .setLaterTransactionPosition(manifest.getTransactionPosition())
                .clearTransactionPosition());
    Manifest before = Manifests.readLatest(table);

    Runs.LOCAL.compact(table);

    Manifest after = Manifests.readLatest(table);
    assertThat(after.getTag()).isEmpty();
    assertThat(after.getAuxiliaryDataPosition()).isZero();
    assertThat(after.hasLaterTransactionPosition()).isFalse();
    assertThat(after.getTransactionFile()).isNotEqualTo(before.getTransactionFile());
    assertThat(lance.scanAndTake()).hasSize(20);
  }

  @Test
  void flagsThatKeepOlderReleasesOutAreNeverCleared() {
    Manifests.amendLatest(
        table,
        manifest ->
            manifest
                .setReaderFlags(COVERING_INDEXES_AND_MIXED_VERSIONS)
                .setWriterFlags(COVERING_INDEXES_AND_MIXED_VERSIONS));

    assertThat(Runs.LOCAL.compact(table).rewrites()).hasSize(1);

    Manifest after = Manifests.readLatest(table);
    assertThat(List.of(after.getReaderFlags(), after.getWriterFlags()))
        .containsOnly(COVERING_INDEXES_AND_MIXED_VERSIONS);
  }

  @Test
  void anEmptyTableKeepsItsStableRowIdsAndItsCounters() {
    Path stable = folder.resolve("stable.lance");
    LanceJudge.of(stable)
        .write(
            Batches.sample(0, 20),
            writer -> writer.mode(WriteMode.CREATE).enableStableRowIds(true).maxRowsPerFile(10))
        .delete("true");

    Runs.LOCAL.configure(stable, Map.of("owner", "search"));

    Manifest after = Manifests.readLatest(stable);
    assertThat(after.getReaderFlags()).isEqualTo(STABLE_ROW_IDS);
    assertThat(after.getNextRowId()).isEqualTo(20);
    assertThat(after.getMaxFragmentId()).isOne();
  }

  @Test
  void aCommitThatIsCancelledAfterItLandedKeepsItsTransactionFile() {
    FaultyStore store = new FaultyStore(new LocalStore(false));
    store.on(Operation.PUT_IF_ABSENT).at(Tables::isManifest).times(1).loseReply();
    store
        .on(Operation.PUT_IF_ABSENT)
        .at(Tables::isManifest)
        .first(
            () -> {
              throw new CancellationException("cancelled");
            });

    assertThatThrownBy(() -> Runs.LOCAL.on(store).configure(table, Map.of("owner", "search")))
        .hasMessage("cancelled");

    assertThat(lance.version()).isEqualTo(3);
    assertThat(table.resolve("_transactions/" + Manifests.readLatest(table).getTransactionFile()))
        .exists();
  }
}

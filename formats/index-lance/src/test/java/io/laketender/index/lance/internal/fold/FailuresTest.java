package io.laketender.index.lance.internal.fold;

import static io.laketender.core.report.IndexReport.Action.FOLDED;
import static io.laketender.core.report.IndexReport.Action.SKIPPED;
import static io.laketender.index.lance.internal.fold.Tables.DISK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.laketender.core.concurrent.Workers;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.report.IndexReport;
import io.laketender.core.report.OptimizationReport;
import io.laketender.core.storage.Location;
import io.laketender.core.table.Environment;
import io.laketender.index.lance.internal.build.IndexBuilder;
import io.laketender.index.lance.internal.build.Scratch;
import io.laketender.index.lance.internal.segment.IndexSkippedException;
import io.laketender.table.lance.LanceOptions;
import io.laketender.table.lance.index.IndexedTable;
import io.laketender.table.lance.internal.layout.ManifestListing;
import io.laketender.table.lance.internal.layout.TableFolder;
import io.laketender.testkit.CountingStore;
import io.laketender.testkit.FaultyStore;
import io.laketender.testkit.Operation;
import io.laketender.testsupport.lance.LanceFixtures;
import io.laketender.testsupport.lance.LanceJudge;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whatever goes wrong, the index answers as before and nothing is left behind. */
class FailuresTest {
  private static final List<Kind> KINDS = List.of(Kind.BITMAP, Kind.BTREE);

  @TempDir Path folder;
  private Path table;
  private LanceJudge judge;
  private List<Location> filesBefore;

  @BeforeEach
  void createTable() {
    table = folder.resolve("t.lance");
    judge = Tables.behind(table, KINDS, false);
    filesBefore = Tables.files(table);
  }

  @Test
  void aDryRunNamesTheFoldsAndChangesNothing() {
    CountingStore store = new CountingStore(DISK);
    Calls calls = Calls.on(table).through(store);

    assertThat(calls.index(Options.none().with(CommonOptions.DRY_RUN, true)))
        .extracting(IndexReport.Index::name, IndexReport.Index::action, IndexReport.Index::rows)
        .containsExactly(tuple("by_bitmap", FOLDED, 144L), tuple("by_btree", FOLDED, 144L));
    assertThat(store.changes()).isZero();
    assertThat(calls.temporaryFolder()).doesNotExist();
  }

  @Test
  void anAbsentBuilderIsReportedForEachIndex() {
    List<IndexReport.Index> outcomes =
        new Folding(indexed(table), Options.none(), ClassLoader.getPlatformClassLoader()).run();

    String reason = "this installation has no bundled builder; " + IndexBuilder.USE_ANOTHER;
    assertThat(outcomes)
        .extracting(IndexReport.Index::name, IndexReport.Index::action, IndexReport.Index::detail)
        .containsExactly(tuple("by_bitmap", SKIPPED, reason), tuple("by_btree", SKIPPED, reason));
    assertThat(Tables.files(table)).isEqualTo(filesBefore);
  }

  @Test
  void aBuilderThatDiesCostsOneIndexAndTheRestOfOptimizeCompletes() {
    CompletableFuture<?> killer = onceBuilding(ProcessHandle::destroyForcibly);

    OptimizationReport report =
        Calls.on(table)
            .call(
                opened -> opened.optimize(Options.none().withText(CommonOptions.OLDER_THAN, "0")));

    killer.join();
    List<IndexReport.Index> outcomes = report.index().tables().get(0).indexes();
    assertThat(outcomes).extracting(IndexReport.Index::action).containsExactly(SKIPPED, FOLDED);
    assertThat(outcomes.get(0).detail()).startsWith("the builder ended with exit code");
    assertThat(report.compaction().tables().get(0).rewrites()).isNotEmpty();
    assertThat(judge.versions()).hasSize(1);
    new Answers(table).assertCurrentAndRight(List.of(Kind.BTREE));
  }

  @Test
  void cancellingEndsTheBuilder() {
    Thread caller = Thread.currentThread();
    CompletableFuture<ProcessHandle> builder = onceBuilding(process -> caller.interrupt());

    assertThatThrownBy(() -> Calls.on(table).index())
        .isInstanceOf(CancellationException.class)
        .hasMessageContaining("cancelled");

    assertThat(Thread.interrupted()).isTrue();
    assertThat(builder.join().isAlive()).isFalse();
    assertThat(Tables.files(table)).isEqualTo(filesBefore);
  }

  @Test
  void aTemporaryFolderThatCannotBeUsedIsNamed() throws IOException {
    Calls calls = Calls.on(table);
    Files.createFile(calls.temporaryFolder());

    assertThat(calls.index())
        .allMatch(outcome -> outcome.action() == SKIPPED)
        .allMatch(
            outcome ->
                outcome.detail().startsWith("it cannot be built in " + calls.temporaryFolder()));
  }

  @Test
  void tooLittleFreeSpaceDeclinesTheIndex() throws IOException {
    try (Scratch scratch = Scratch.below(folder, "scratch")) {
      scratch.requireRoom(1);
      assertThatThrownBy(() -> scratch.requireRoom(Long.MAX_VALUE / 2))
          .isInstanceOf(IndexSkippedException.class)
          .hasMessageContaining("are free in " + folder);
    }
  }

  @Test
  void aSegmentThatLosesToACompactionIsRemovedAndTheNextIndexSeesTheNewFragments() {
    FaultyStore store = new FaultyStore(DISK);
    store.on(Operation.CREATE).times(1).first(judge::compact);

    List<IndexReport.Index> outcomes = Calls.on(table).through(store).index();

    assertThat(outcomes).extracting(IndexReport.Index::action).containsExactly(SKIPPED, FOLDED);
    assertThat(outcomes.get(0).detail()).contains("meanwhile");
    // Two by Lance, two by its compaction, and ours.
    assertThat(
            DISK.listFolders(Location.of(table.resolve("_indices"))).stream()
                .filter(index -> !Tables.files(Path.of(index.toString())).isEmpty()))
        .hasSize(5);
    new Answers(table).assertCurrentAndRight(List.of(Kind.BTREE));
  }

  @Test
  void aFailedUploadFailsTheTableAndLeavesNoFile() {
    FaultyStore store = new FaultyStore(DISK);
    store.on(Operation.FINISH).at(file -> file.name().equals("page_lookup.lance")).fail();
    judge.change(dataset -> dataset.dropIndex("by_bitmap"));
    filesBefore = Tables.files(table);

    IndexReport report =
        Calls.on(table).through(store).call(opened -> opened.index(Options.none()));

    assertThat(report.failures())
        .singleElement()
        .satisfies(
            failure -> assertThat(failure.cause()).hasMessageContaining("page_lookup.lance"));
    assertThat(Tables.files(table)).isEqualTo(filesBefore);
  }

  @Test
  void theFilesOfACommitThatMayYetLandSurviveOptimize() {
    FaultyStore store = new FaultyStore(DISK);
    store
        .onAnyCall()
        .at(file -> ManifestListing.isManifest(file) && !filesBefore.contains(file))
        .fail();
    Options options =
        Options.none()
            .withText(LanceOptions.EXCLUDED_FRAGMENT_IDS, "0,1,2,3,4")
            .withText(CommonOptions.OLDER_THAN, "0")
            .with(CommonOptions.DELETE_UNVERIFIED, true);

    OptimizationReport report =
        Calls.on(table).through(store).call(opened -> opened.optimize(options));

    assertThat(report.index().failures()).hasSize(1);
    assertThat(Tables.files(table))
        .containsAll(filesBefore)
        .filteredOn(file -> file.name().equals("bitmap_page_lookup.lance"))
        .hasSize(2);
  }

  @Test
  void nothingIsBuiltWhileARemapIsPending() {
    Path deferred = LanceFixtures.copy("index_scalar_deferred", folder);

    assertThat(new Folding(indexed(deferred), Calls.RETRAIN).run())
        .hasSize(3)
        .allMatch(outcome -> outcome.action() == SKIPPED && outcome.detail().contains("deferred"));
  }

  private IndexedTable indexed(Path path) {
    Environment environment =
        new Environment(DISK, Clock.systemUTC(), Workers.NONE, folder, 64 << 20);
    return new IndexedTable(environment, TableFolder.main(Location.of(path)));
  }

  /** Acts on this JVM's first builder, which takes far longer to start than to be noticed. */
  private static CompletableFuture<ProcessHandle> onceBuilding(Consumer<ProcessHandle> action) {
    return CompletableFuture.supplyAsync(
        () -> {
          while (true) {
            Optional<ProcessHandle> builder =
                ProcessHandle.current()
                    .children()
                    .filter(child -> child.info().commandLine().orElse("").endsWith("@arguments"))
                    .findFirst();
            if (builder.isPresent()) {
              action.accept(builder.get());
              return builder.get();
            }
            LockSupport.parkNanos(5_000_000);
          }
        });
  }
}

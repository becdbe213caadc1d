package io.laketender.index.lance.internal.remap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.report.IndexHealth;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.table.lance.internal.layout.Listings;
import io.laketender.table.lance.internal.layout.ManifestListing;
import io.laketender.testkit.FaultyStore;
import io.laketender.testkit.Operation;
import io.laketender.testsupport.lance.LanceFixtures;
import io.laketender.testsupport.lance.LanceJudge;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What happens while the three indexes of a table are remapped and committed. */
class SlowCommitsTest {
  @TempDir Path folder;
  private final FaultyStore store = new FaultyStore(Runs.LOCAL.store());
  private final Runs ours = new Runs(store);
  private final AtomicLong stalledVersion = new AtomicLong();

  @ParameterizedTest(name = "catching up: {0}")
  @ValueSource(booleans = {false, true})
  void aCancellationStopsTheRemapAndRemovesAllOutput(boolean catchingUp) {
    Path table = LanceFixtures.copy(catchingUp ? "index_scalar_deferred" : "index_scalar", folder);
    List<ObjectInfo> before = files(table);
    Thread caller = Thread.currentThread();
    beforeEachIndexFile(
        () -> {
          caller.interrupt();
          LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
        });

    assertThatThrownBy(
            () -> {
              if (catchingUp) {
                ours.catchUp(table, "num_threads=2");
              } else {
                ours.compact(table, "num_threads=2");
              }
            })
        .isInstanceOf(CancellationException.class);

    assertThat(Thread.interrupted()).isTrue();
    assertThat(files(table)).containsExactlyInAnyOrderElementsOf(before);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void asManySegmentsAreRemappedAtOnceAsThereAreThreads(int threads) {
    Set<Thread> writers = ConcurrentHashMap.newKeySet();
    CountDownLatch together = new CountDownLatch(threads);
    beforeEachIndexFile(
        () -> {
          writers.add(Thread.currentThread());
          together.countDown();
          for (int waits = 0; together.getCount() > 0 && waits < 1000; waits++) {
            LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
          }
        });

    ours.compact(LanceFixtures.copy("index_scalar", folder), "num_threads=" + threads);

    assertThat(writers).hasSize(threads);
  }

  @Test
  void aCatchUpThatWinsAnExpiredVersionIsTakenBackAndMadeAgain() {
    Path table = LanceFixtures.copy("index_scalar_deferred", folder);
    commits().times(1).first(() -> useAndExpireTheNextVersion(table));

    ours.catchUp(table);

    assertThat(LanceJudge.of(table).versions()).doesNotContain(stalledVersion.get());
    assertThat(Runs.LOCAL.health(table)).noneMatch(IndexHealth::pendingRemap);
    new Exam(Exam.Judge.LANCE_CORE, table).passes(table);
  }

  @Test
  void soIsAReservationOfFragmentIds() {
    Path table = LanceFixtures.copy("index_scalar", folder);
    LanceJudge lance = LanceJudge.of(table);
    commits().times(1).first(() -> lance.append(lance.firstRows(1)));
    commits().after(1).times(1).first(() -> useAndExpireTheNextVersion(table));

    assertThat(ours.compact(table).rewrites()).isNotEmpty();

    assertThat(stalledVersion).hasPositiveValue();
    assertThat(lance.versions()).doesNotContain(stalledVersion.get());
    new Exam(Exam.Judge.LANCE_CORE, table).passes(table);
  }

  @Test
  void soIsAChangeOfConfig() {
    Path table = LanceFixtures.copy("index_scalar", folder);
    commits().times(1).first(() -> useAndExpireTheNextVersion(table));

    configure(ours, table, "ours");

    assertThat(LanceJudge.of(table).versions()).doesNotContain(stalledVersion.get());
    assertThat(Runs.indexes(table).head().file().config()).containsKeys("ours", "first", "second");
  }

  private void useAndExpireTheNextVersion(Path table) {
    stalledVersion.set(Runs.indexes(table).head().version() + 1);
    configure(Runs.LOCAL, table, "first");
    configure(Runs.LOCAL, table, "second");
    Runs.LOCAL.call(table, opened -> opened.cleanup(Runs.options("older_than=0"))).requireSuccess();
    // File times are coarser than the clock.
    LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
  }

  private static void configure(Runs runs, Path table, String key) {
    runs.call(table, opened -> opened.updateConfig(Map.of(key, "set"), Set.of(), Runs.options()))
        .requireSuccess();
  }

  private FaultyStore.Rule commits() {
    return store.on(Operation.PUT_IF_ABSENT).at(ManifestListing::isManifest);
  }

  private void beforeEachIndexFile(Runnable action) {
    store.on(Operation.CREATE).at(file -> file.path().contains("/_indices/")).first(action);
  }

  private static List<ObjectInfo> files(Path table) {
    return Listings.all(Runs.LOCAL.store(), Location.of(table));
  }
}

package io.laketender.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.storage.CommitStore;
import io.laketender.core.storage.CommitStore.Entry;
import io.laketender.core.storage.Location;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * What every {@link CommitStore} must do. Extend it in a JUnit 5 test.
 *
 * <p>Each test makes up a table of its own and removes its entries afterwards. No file is touched.
 */
public abstract class CommitStoreContract {
  private static final int RACERS = 8;

  private final Location table =
      Location.parse("s3://bucket/laketender-contract/it's é-" + UUID.randomUUID());
  private final Location branch = table.resolve("tree/branch");

  /** The store under test: the same one throughout a test. The suite does not close it. */
  protected abstract CommitStore store();

  /** The most entries that the store fetches at once. */
  protected int pageSize() {
    return 10;
  }

  @AfterEach
  final void removeTheEntries() {
    for (Location each : List.of(table, branch)) {
      store().list(each, 0).forEach(entry -> store().remove(each, entry.version()));
    }
  }

  @Test
  final void aTableSeesNoEntryOfAnother() {
    store().putIfAbsent(branch, new Entry(1, branch.resolve("_versions/1.manifest"), 7));

    assertThat(store().latest(table)).isEmpty();
    assertThat(store().list(table, 0)).isEmpty();
    assertThat(store().putIfAbsent(table, staged(1))).isTrue();
    store().replace(table, finished(1));
    store().remove(table, 1);
    assertThat(store().latest(branch).map(Entry::size)).contains(7L);
  }

  @Test
  final void versionsAreOrderedAsNumbers() {
    long huge = (1L << 53) + 1;
    LongStream.of(10, huge, 9, 100)
        .forEach(version -> store().putIfAbsent(table, finished(version)));

    assertThat(store().latest(table)).contains(finished(huge));
    assertThat(store().list(table, 10))
        .containsExactly(finished(10), finished(100), finished(huge));
  }

  @Test
  final void aListingGoesPastOnePage() {
    List<Entry> entries =
        LongStream.rangeClosed(1, pageSize() + 3L).mapToObj(this::finished).toList();
    entries.forEach(entry -> store().putIfAbsent(table, entry));

    assertThat(store().list(table, 0)).isEqualTo(entries);
  }

  @Test
  final void putIfAbsentKeepsWhatIsThere() {
    Entry first = staged(1);

    assertThat(store().putIfAbsent(table, first)).isTrue();
    assertThat(store().putIfAbsent(table, staged(1))).isFalse();
    assertThat(store().list(table, 0)).containsExactly(first);
  }

  @Test
  final void replacingChangesOneEntryAndMakesNone() {
    Entry other = staged(1);
    store().putIfAbsent(table, other);
    store().putIfAbsent(table, staged(2));

    store().replace(table, finished(2));
    store().replace(table, finished(3));

    assertThat(store().list(table, 0)).containsExactly(other, finished(2));
  }

  @Test
  final void removingSparesOthersAndAcceptsAMissingEntry() {
    LongStream.of(1, 2, 3).forEach(version -> store().putIfAbsent(table, finished(version)));

    store().remove(table, 2);
    store().remove(table, 4);

    assertThat(store().list(table, 0)).containsExactly(finished(1), finished(3));
  }

  @Test
  final void exactlyOneOfManyRacingWritersWins() throws Exception {
    ExecutorService pool = Executors.newFixedThreadPool(RACERS);
    try {
      for (long version = 1; version <= 10; version++) {
        CyclicBarrier start = new CyclicBarrier(RACERS);
        List<Callable<List<Entry>>> racers = new ArrayList<>();
        for (int racer = 0; racer < RACERS; racer++) {
          Entry claim = staged(version);
          racers.add(
              () -> {
                start.await();
                return store().putIfAbsent(table, claim) ? List.of(claim) : List.of();
              });
        }
        List<Entry> winners = new ArrayList<>();
        for (Future<List<Entry>> result : pool.invokeAll(racers)) {
          winners.addAll(result.get());
        }

        assertThat(winners).containsExactly(store().latest(table).orElseThrow());
      }
    } finally {
      pool.shutdownNow();
    }
  }

  private Entry staged(long version) {
    return new Entry(
        version, table.resolve("_versions/" + version + ".manifest-" + UUID.randomUUID()), 100);
  }

  private Entry finished(long version) {
    return new Entry(version, table.resolve("_versions/" + version + ".manifest"), 5L << 30);
  }
}

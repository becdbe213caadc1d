package io.laketender.executor;

import static io.laketender.core.option.CommonOptions.CHECK_ROWS;
import static io.laketender.core.option.CommonOptions.COMMIT_BATCH_BYTES;
import static io.laketender.core.option.CommonOptions.DRY_RUN;
import static io.laketender.core.option.CommonOptions.NUM_THREADS;
import static io.laketender.core.option.CommonOptions.RETAIN_VERSIONS;
import static io.laketender.core.option.CommonOptions.TABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.Maintenance;
import io.laketender.core.ProgressListener;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.option.Option;
import io.laketender.core.option.Options;
import io.laketender.core.option.ValueType;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.report.Failure;
import io.laketender.core.report.RemainingWork;
import io.laketender.core.report.Skip;
import io.laketender.executor.fake.FakeLake;
import io.laketender.executor.fake.FakeTable;
import io.laketender.executor.fake.Waiting;
import io.laketender.testkit.Operation;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CompactionTest {
  private static final Options DEFAULTS = Options.none();

  @RegisterExtension final FakeLake lake = new FakeLake();
  private final FakeTable table = lake.table("events").append("ab", "cd", "ef", "gh", "ij", "kl");

  @Test
  void commitsAllTasksAsOneVersionAndReportsThem() {
    CompactionReport report = lake.open().compact(DEFAULTS);

    assertThat(table.read()).containsExactly("abcd", "efgh", "ijkl");
    assertThat(report.failures()).isEmpty();
    assertThat(report.tables().get(0).version()).isEqualTo(7);
    assertThat(report.tables().get(0).rewrites())
        .extracting(
            rewrite -> rewrite.sources().size(),
            CompactionReport.Rewrite::filesAdded,
            CompactionReport.Rewrite::bytesAdded)
        .containsExactly(tuple(2, 1, 4L), tuple(2, 1, 4L), tuple(2, 1, 4L));
  }

  @Test
  void saysWhyASecondRunDoesNothing() {
    lake.open().compact(DEFAULTS);

    CompactionReport.Table second = lake.open().compact(DEFAULTS).tables().get(0);

    assertThat(second.rewrites()).isEmpty();
    assertThat(second.skips()).containsExactly(new Skip("already full", List.of(6L, 7L, 8L)));
    assertThat(table.versions()).hasSize(7);
  }

  @Test
  void dryRunWritesNothingAndNamesWhatTheRealRunTakes() {
    CompactionReport forecast = lake.open().compact(DEFAULTS.with(DRY_RUN, true));

    assertThat(lake.calls.changes()).isZero();
    assertThat(forecast.dryRun()).isTrue();
    assertThat(forecast.tables().get(0).rewrites())
        .isNotEmpty()
        .isEqualTo(lake.open().compact(DEFAULTS).tables().get(0).rewrites());
  }

  @Test
  void keepsPlanOrderWhenTasksFinishInReverse() {
    List<CountDownLatch> written = Stream.generate(() -> new CountDownLatch(1)).limit(4).toList();
    written.get(3).countDown();
    table.files.afterWriting =
        (task, context) -> {
          int index = (int) task.sources().get(0).id() / 2;
          Waiting.await(written.get(index + 1));
          written.get(index).countDown();
        };

    lake.open().compact(DEFAULTS.with(NUM_THREADS, 3L));

    assertThat(table.read()).containsExactly("abcd", "efgh", "ijkl");
  }

  @Test
  void lendsIdleThreadsAndAllTheMemoryToALoneTask() {
    CountDownLatch together = new CountDownLatch(3);
    AtomicLong memory = new AtomicLong();
    table.files.afterWriting =
        (task, context) -> {
          memory.set(context.memoryLimit());
          context.workers().run(Collections.nCopies(3, () -> Waiting.meet(together)));
        };

    lake.open().compact(DEFAULTS.with(FakeTable.TARGET_ROWS, 100L).with(NUM_THREADS, 3L));

    assertThat(table.read()).containsExactly("abcdefghijkl");
    assertThat(memory).as("all but the upload's quarter").hasValue(lake.memoryLimit / 4 * 3);
  }

  @Test
  void usesNoMoreThreadsThanAllowed() {
    Set<Thread> threads = ConcurrentHashMap.newKeySet();
    table.files.afterWriting =
        (task, context) ->
            context
                .workers()
                .run(Collections.nCopies(20, () -> threads.add(Thread.currentThread())));

    lake.open().compact(DEFAULTS.with(NUM_THREADS, 1L));

    assertThat(threads).hasSize(1);
  }

  @Test
  void runsFewerTasksAtOnceRatherThanStarveThemOfMemory() {
    lake.memoryLimit = 40 << 20;
    Set<Long> shares = ConcurrentHashMap.newKeySet();
    table.files.afterWriting = (task, context) -> shares.add(context.memoryLimit());

    lake.open().compact(DEFAULTS.with(NUM_THREADS, 8L));

    assertThat(shares).as("half, less the upload's quarter").containsExactly(15L << 20);
  }

  @Test
  void reportsRisingProgressThatEndsAtTheTotal() {
    table.files.afterWriting = (task, context) -> context.advance(1000);

    lake.open().compact(DEFAULTS);

    assertThat(lake.progress)
        .extracting(ProgressListener.Progress::done)
        .containsExactly(0L, 4L, 8L, 12L);
    assertThat(lake.progress)
        .endsWith(
            new ProgressListener.Progress("events", ProgressListener.Phase.REWRITING, 12, 12));
  }

  @Test
  void refusesOutputWithTheWrongRowCount() {
    table.files.distortion = rows -> rows.substring(1);

    assertRefused(lake.open().compact(DEFAULTS), "has 3 rows instead of 4");
  }

  @Test
  void refusesOutputThatDoesNotReadBack() {
    table.files.afterWriting =
        (task, context) -> lake.disk.put(table.root.resolve("rewritten-1"), new byte[1]);

    assertRefused(lake.open().compact(DEFAULTS.with(NUM_THREADS, 1L)), "rewritten-1 is damaged");
  }

  @Test
  void refusesReorderedRowsWhenAskedToCompareThem() {
    table.files.distortion = rows -> new StringBuilder(rows).reverse().toString();

    assertRefused(
        lake.open().compact(DEFAULTS.with(CHECK_ROWS, true)), "has other rows than its sources");
  }

  @Test
  void failsCleanlyOnAFullDisk() {
    lake.faults.on(Operation.WRITE).after(2).fail();

    assertRefused(lake.open().compact(DEFAULTS), "injected failure");
  }

  @Test
  void keepsTheBatchesThatWereCommittedBeforeAFailure() {
    lake.faults.on(Operation.READ).at(file -> file.name().equals("appended-5")).fail();

    CompactionReport report =
        lake.open().compact(DEFAULTS.with(COMMIT_BATCH_BYTES, 4L).with(NUM_THREADS, 1L));

    assertThat(table.read()).containsExactly("ij", "kl", "abcd", "efgh");
    assertThat(table.versions()).hasSize(8);
    assertThat(report.tables().get(0).rewrites()).hasSize(2);
    assertThat(report.failures()).singleElement().extracting(Failure::table).isEqualTo("events");
    assertThat(table.storedFiles()).isEqualTo(table.reachedFiles());
  }

  @Test
  void goesOnToTheNextTableAfterARefusalOrABug() {
    table.beforeSnapshot =
        () -> {
          throw new UnsupportedTableException("events has flag 512");
        };
    lake.table("buggy").append("a", "b").files.distortion = rows -> rows.substring(99);
    FakeTable sound = lake.table("sound").append("a", "b");

    CompactionReport report = lake.open().compact(DEFAULTS);

    assertThat(sound.read()).containsExactly("ab");
    assertThat(report.tables()).extracting(CompactionReport.Table::name).containsExactly("sound");
    assertThat(report.failures().get(0).cause()).hasMessage("events has flag 512");
    assertThat(report.failures().get(1).cause())
        .hasMessageStartingWith("buggy: unexpected java.lang.StringIndex");
  }

  @Test
  void worksOnANamedTableAlone() {
    FakeTable other = lake.table("other").append("a", "b");

    lake.open().compact(DEFAULTS.with(TABLE, "other"));

    assertThat(other.read()).containsExactly("ab");
    assertThat(table.read()).hasSize(6);
  }

  @Test
  void refusesOptionsThatDoNotApplyBeforeAnythingChanges() {
    Option<Boolean> foreign = Option.of("cleanup_all", ValueType.BOOLEAN, "", Option.Step.COMPACT);
    Maintenance target = lake.open();

    assertThatThrownBy(() -> target.compact(DEFAULTS.with(foreign, true)))
        .isInstanceOf(InvalidOptionException.class)
        .hasMessageContaining("cleanup_all does not apply to a fake target");
    assertThatThrownBy(() -> target.compact(DEFAULTS.with(RETAIN_VERSIONS, 1L)))
        .isInstanceOf(InvalidOptionException.class)
        .hasMessageContaining("retain_versions does not apply to compact");
    assertThatThrownBy(() -> target.compact(DEFAULTS.with(TABLE, "absent")))
        .isInstanceOf(InvalidOptionException.class)
        .hasMessageContaining("no table 'absent'");
    assertThat(lake.calls.changes()).isZero();
  }

  @Test
  void saysHowMuchWorkABudgetLeft() {
    CompactionReport report = lake.open().compact(DEFAULTS.with(FakeTable.MAX_FRAGMENTS, 3L));

    assertThat(table.read()).containsExactly("ef", "gh", "ij", "kl", "abcd");
    assertThat(report.tables().get(0).remaining()).isEqualTo(new RemainingWork(2, 4, 8, 8));
  }

  @Test
  void stopsAtAnInterruptAndRemovesItsOutput() {
    Thread caller = Thread.currentThread();
    table.files.afterWriting =
        (task, context) -> {
          if (task.sources().get(0).id() == 2) {
            caller.interrupt();
            Waiting.await(new CountDownLatch(1));
          }
        };

    assertThatThrownBy(() -> lake.open().compact(DEFAULTS.with(NUM_THREADS, 1L)))
        .isInstanceOf(CancellationException.class)
        .hasMessage("the run was cancelled");

    assertThat(Thread.interrupted()).isTrue();
    assertThat(table.files.rewrites).hasValue(2);
    assertUnchanged();
  }

  private void assertRefused(CompactionReport report, String cause) {
    assertThat(report.failures())
        .singleElement()
        .satisfies(failure -> assertThat(failure.cause()).hasMessageContaining(cause));
    assertThat(report.tables()).isEmpty();
    assertUnchanged();
  }

  private void assertUnchanged() {
    assertThat(table.versions()).hasSize(6);
    assertThat(table.storedFiles()).isEqualTo(table.reachedFiles());
  }
}

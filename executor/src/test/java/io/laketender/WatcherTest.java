package io.laketender;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.report.Failure;
import io.laketender.core.report.WatchReport;
import io.laketender.executor.fake.FakeLake;
import io.laketender.executor.fake.FakeTable;
import io.laketender.testkit.Operation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WatcherTest {
  private static final Options LARGE_TARGET = Options.none().with(FakeTable.TARGET_ROWS, 10_000L);

  @RegisterExtension final FakeLake lake = new FakeLake();
  private final FakeTable table = lake.table("events").append("a");
  private final Watcher watcher = watcher(LARGE_TARGET, FakeLake.TARGET);

  @Test
  void holdsTheFragmentCountDownAndRewritesRarely() {
    for (int round = 0; round < 200; round++) {
      table.append("b");
      watcher.poll();
      assertThat(table.read()).hasSizeLessThan(20);
    }

    assertThat(String.join("", table.read())).hasSize(201);
    assertThat(table.files.rewrites).hasValueLessThan(40);
    assertThat(lake.calls.bytes(Operation.WRITE)).isLessThan(4 * 200);
  }

  @Test
  void onlyLooksAtATableBelowTheThreshold() {
    watcher.poll();
    table.append("b", "c", "d", "e");

    WatchReport report = watcher.poll();

    assertThat(report.tables())
        .containsExactly(
            new WatchReport.Table("events", "events", WatchReport.State.HEALTHY, 5, 0, List.of()));
    assertThat(report.runs()).isEmpty();
    assertThat(table.closes).as("holds nothing open between polls").hasValue(2);
  }

  @Test
  void findsANewTable() {
    watcher.poll();
    FakeTable later = lake.table("later").append("abcdefghi".split(""));

    watcher.poll();

    assertThat(later.read()).containsExactly("abcdefghi");
  }

  @Test
  void leavesAPausedTableWhollyAlone() {
    table.append("bcdefghij".split("")).paused = true;
    lake.clock.advance(Duration.ofDays(8));

    assertThat(watcher.poll().tables())
        .extracting(WatchReport.Table::state)
        .containsExactly(WatchReport.State.PAUSED);
    assertThat(table.versions()).hasSize(10);
  }

  @Test
  void cleansUpAnIdleTableOnceItsVersionsHaveAged() {
    table.append("b");
    watcher.poll();
    lake.clock.advance(Duration.ofDays(8));

    watcher.poll();

    assertThat(table.versions()).containsExactly(2L);
  }

  @Test
  void backsOffFromAFailingTableWithoutHoldingUpTheOthers() {
    table.append("bcdefghij".split(""));
    lake.faults.on(Operation.WRITE).at(file -> file.isWithin(table.root)).fail();
    FakeTable other = lake.table("other").append("abcdefghi".split(""));

    List<Integer> failingPolls =
        IntStream.rangeClosed(1, 27)
            .filter(poll -> !watcher.poll().failures().isEmpty())
            .boxed()
            .toList();

    assertThat(failingPolls).containsExactly(1, 3, 7, 15, 27);
    assertThat(other.read()).hasSize(1);
    lake.faults.heal();
    IntStream.range(0, 12).forEach(poll -> watcher.poll());
    assertThat(table.read()).containsExactly("abcdefghij");
  }

  @Test
  void goesOnWithTheOthersWhenATableDoesNotFitTheHeap() {
    table.beforeSnapshot =
        () -> {
          throw new OutOfMemoryError("Java heap space");
        };
    FakeTable other = lake.table("other").append("abcdefghi".split(""));

    WatchReport report = watcher.poll();

    assertThat(report.failures())
        .extracting(Failure::message)
        .singleElement()
        .asString()
        .startsWith("events: out of memory");
    assertThat(other.read()).hasSize(1);
  }

  @Test
  void knowsForHowLongAPollHasMadeNoProgress() {
    List<Duration> stalls = new ArrayList<>();
    Runnable hang =
        () -> {
          lake.ticker.sleep(Duration.ofMinutes(3));
          stalls.add(watcher.stalledFor());
        };
    table.beforeSnapshot = hang;
    lake.table("other").append("a").beforeSnapshot = hang;

    watcher.poll();
    lake.ticker.sleep(Duration.ofMinutes(3));

    assertThat(stalls).containsExactly(Duration.ofMinutes(3), Duration.ofMinutes(3));
    assertThat(watcher.stalledFor()).isZero();
  }

  @Test
  void namesATargetThatDoesNotOpenWithoutQuotingIt() {
    WatchReport report = watcher(LARGE_TARGET, "fake:password=secret", FakeLake.TARGET).poll();

    assertThat(report.failures()).extracting(Failure::table).containsExactly("target 1");
    assertThat(report.tables()).extracting(WatchReport.Table::name).containsExactly("events");
    assertThat(report.toString()).doesNotContain("secret");
  }

  @Test
  void pollsAtTheIntervalUntilInterrupted() {
    AtomicInteger polls = new AtomicInteger();

    watcher(LARGE_TARGET.withText(Watcher.INTERVAL, "10s"), FakeLake.TARGET)
        .run(
            report -> {
              if (polls.incrementAndGet() == 3) {
                Thread.currentThread().interrupt();
              }
            });

    assertThat(Thread.interrupted()).isTrue();
    assertThat(lake.ticker.elapsed()).isEqualTo(Duration.ofSeconds(20));
  }

  @Test
  void refusesAnOptionThatDoesNotApplyAtOnce() {
    assertThatThrownBy(
            () -> watcher(Options.none().with(CommonOptions.FULL, true), FakeLake.TARGET))
        .isInstanceOf(InvalidOptionException.class)
        .hasMessageStartingWith("full does not apply");
  }

  private Watcher watcher(Options options, String... targets) {
    return new Laketender(lake.engine()).watcher(List.of(targets), options);
  }
}

package io.laketender;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.policy.Policy;
import io.laketender.core.policy.ScheduleOptions;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.report.Failure;
import io.laketender.core.report.OptimizationReport;
import io.laketender.core.report.WatchReport;
import io.laketender.executor.fake.FakeLake;
import io.laketender.executor.fake.FakeTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FleetTest {
  private static final Options LARGE_TARGET = Options.none().with(FakeTable.TARGET_ROWS, 10_000L);
  private static final Policy.Target LAKE = Policy.Target.at(FakeLake.TARGET);

  @RegisterExtension final FakeLake lake = new FakeLake();
  @TempDir Path folder;

  @Test
  void theTableThatGainsMostGoesFirst() {
    table("small", 3);
    table("worst", 20);
    table("middle", 9);

    OptimizationReport report = fleet(LAKE).optimize(Options.none());

    assertThat(report.compaction().tables())
        .extracting(CompactionReport.Table::name)
        .containsExactly("worst", "middle", "small");
  }

  @Test
  void aLaterRuleBeatsAnEarlierAndTheCallBeatsAll() {
    FakeTable plain = table("plain", 12);
    FakeTable logs = table("logs_1", 12);
    FakeTable last = table("logs_2", 12);
    FakeTable excluded = table("tmp_1", 12);
    Fleet fleet =
        fleet(
            LAKE.withOptions(rows(2))
                .withRule("logs_*", rows(3))
                .withRule("logs_?", Options.none())
                .withRule("*2", rows(4))
                .excluding("tmp*"));

    fleet.optimize(Options.none()).requireSuccess();
    assertThat(Stream.of(plain, logs, last, excluded).map(table -> table.read().size()))
        .containsExactly(6, 4, 3, 12);

    fleet.optimize(rows(12)).requireSuccess();
    assertThat(Stream.of(plain, logs, last, excluded).map(table -> table.read().size()))
        .containsExactly(1, 1, 1, 12);
  }

  @Test
  void noCallGoesBelowAPolicysMinimumRetention() {
    FakeTable held = table("held", 3);
    FakeTable free = table("free", 3);
    Options zero =
        Options.none()
            .withText(CommonOptions.OLDER_THAN, "0")
            .withText(CommonOptions.MIN_RETENTION, "0");

    fleet(LAKE.withRule("held", Options.none().withText(CommonOptions.MIN_RETENTION, "1h")))
        .optimize(zero)
        .requireSuccess();

    assertThat(held.versions()).hasSize(4);
    assertThat(free.versions()).hasSize(1);
  }

  @Test
  void aTableThatTwoTargetsGiveDifferentRulesIsLeftAlone() {
    FakeTable table = table("events", 3);
    Policy policy =
        new Policy(
            Options.none(),
            List.of(
                LAKE, LAKE.withOptions(Options.none().withText(CommonOptions.OLDER_THAN, "0"))));

    OptimizationReport report =
        new Laketender(lake.engine()).fleet(policy).optimize(Options.none());

    assertThat(report.failures())
        .singleElement()
        .extracting(Failure::message)
        .asString()
        .contains("two targets");
    assertThat(table.versions()).hasSize(3);
  }

  @Test
  void theBytesOfARunAreSharedByItsTables() {
    FakeTable worst = table("worst", 20);
    FakeTable next = table("next", 10);
    Options budget = Options.none().with(ScheduleOptions.MAX_RUN_BYTES, 24);

    OptimizationReport forecast = fleet(LAKE).optimize(budget.with(CommonOptions.DRY_RUN, true));
    OptimizationReport report = fleet(LAKE).optimize(budget);

    assertThat(worst.read()).hasSize(1);
    assertThat(next.read()).hasSize(7);
    assertThat(List.of(forecast, report))
        .allMatch(each -> each.compaction().fragmentsRemoved() == 24);
  }

  @Test
  void aRunStopsAtTheFirstCommitAfterItsTime() {
    FakeTable worst = table("worst", 20);
    FakeTable next = table("next", 10);
    worst.aroundCommit =
        commit -> {
          lake.ticker.sleep(Duration.ofMinutes(2));
          return commit.get();
        };

    OptimizationReport report =
        fleet(LAKE)
            .optimize(
                rows(5)
                    .with(CommonOptions.COMMIT_BATCH_BYTES, 1)
                    .withText(ScheduleOptions.MAX_RUN_TIME, "1m"));

    assertThat(worst.read()).hasSize(16);
    assertThat(worst.storedFiles()).isEqualTo(worst.reachedFiles());
    assertThat(next.read()).hasSize(10);
    assertThat(report.compaction().tables())
        .extracting(table -> table.remaining().fragments())
        .containsExactly(15L, 10L);
    assertThat(report.compaction().tables().get(1).warnings())
        .containsExactly("left for a later run: max_run_time is spent");
  }

  @Test
  void aBusyTableDoesNotStarveTheRest() {
    FakeTable busy = table("busy", 20);
    FakeTable quiet = table("quiet", 10);
    Watcher watcher = fleet(LAKE).watcher(Options.none().with(ScheduleOptions.MAX_RUN_BYTES, 20));

    assertThat(watcher.poll().tables())
        .extracting(WatchReport.Table::state)
        .containsExactly(WatchReport.State.DUE, WatchReport.State.DEFERRED);
    busy.append("x".repeat(30).split(""));
    watcher.poll();

    assertThat(quiet.read()).hasSize(1);
  }

  @Test
  void worksOnlyWithinItsWindowsInTheirZone() {
    FakeTable table = table("events", 10);
    Watcher watcher =
        fleet(LAKE)
            .watcher(
                Options.none()
                    .withText(ScheduleOptions.WINDOWS, "10:00-11:00")
                    .withText(ScheduleOptions.TIME_ZONE, "asia/tokyo"));

    assertThat(watcher.poll().tables())
        .extracting(WatchReport.Table::state)
        .containsExactly(WatchReport.State.DEFERRED);
    assertThat(table.read()).hasSize(10);
    lake.clock.advance(Duration.ofHours(1));
    watcher.poll();

    assertThat(table.read()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void theShardsHoldEachTableOnceWhereverTheyStartToCount(int first) {
    List<String> names = IntStream.range(0, 60).mapToObj(index -> "t" + index).toList();
    names.forEach(name -> table(name, 1));

    List<List<WatchReport.Table>> shares =
        IntStream.range(first, first + 3)
            .mapToObj(
                index ->
                    fleet(LAKE)
                        .watcher(Options.none().withText(ScheduleOptions.SHARD, index + "/3"))
                        .poll()
                        .tables())
            .toList();

    assertThat(shares).allMatch(share -> share.size() >= 10);
    assertThat(shares.stream().flatMap(List::stream).map(WatchReport.Table::name))
        .containsExactlyInAnyOrderElementsOf(names);
  }

  @Test
  void aDryWatcherChangesNothing() {
    FakeTable table = table("events", 10);
    lake.clock.advance(Duration.ofDays(8));

    WatchReport report =
        fleet(LAKE).watcher(Options.none().with(CommonOptions.DRY_RUN, true)).poll();

    assertThat(report.runs().get(0).compaction().fragmentsRemoved()).isEqualTo(10);
    assertThat(table.versions()).hasSize(10);
  }

  @Test
  void aWatcherTakesUpAChangedFileAndKeepsTheOldOneIfTheNewIsBad() throws IOException {
    FakeTable table = table("events", 10);
    Path file =
        Files.writeString(
            folder.resolve("policy.yaml"), "targets: [{location: 'fake:lake', exclude: events}]");
    Watcher watcher = new Laketender(lake.engine()).fleet(file).watcher(LARGE_TARGET);

    Files.writeString(file, "targets: [{location: 'fake:lake', exlude: events}]");
    assertThat(watcher.poll().failures())
        .singleElement()
        .extracting(Failure::message)
        .asString()
        .contains("line 1", "exlude");
    assertThat(table.read()).hasSize(10);

    Files.writeString(file, "targets: ['fake:lake']");
    watcher.poll().requireSuccess();
    assertThat(table.read()).hasSize(1);
  }

  private FakeTable table(String name, int fragments) {
    return lake.table(name).append("x".repeat(fragments).split(""));
  }

  private Fleet fleet(Policy.Target target) {
    return new Laketender(lake.engine()).fleet(new Policy(LARGE_TARGET, List.of(target)));
  }

  private static Options rows(long target) {
    return Options.none().with(FakeTable.TARGET_ROWS, target);
  }
}

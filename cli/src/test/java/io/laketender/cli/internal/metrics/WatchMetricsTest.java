package io.laketender.cli.internal.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.LaketenderException;
import io.laketender.core.event.RunEvent;
import io.laketender.core.option.Option;
import io.laketender.core.report.BlockedWork;
import io.laketender.core.report.Failure;
import io.laketender.core.report.WatchReport;
import io.laketender.core.storage.Location;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class WatchMetricsTest {
  private final WatchMetrics metrics =
      new WatchMetrics(Clock.fixed(Instant.ofEpochSecond(77), ZoneOffset.UTC));

  @Test
  void tablesOfOneNameHaveSeriesOfTheirOwn() {
    BlockedWork blocked = new BlockedWork("events", Option.Step.INDEX, "no builder");

    poll(
        table("/prod/events.lance", 2, List.of()),
        table("/test/events.lance", 5, List.of(blocked)));

    assertThat(metrics.scrape())
        .containsPattern("laketender_fragments\\{id=\"/prod/events.lance\",.*table=\"events\"} 2.0")
        .containsPattern("laketender_fragments\\{id=\"/test/events.lance\",.*table=\"events\"} 5.0")
        .containsPattern("laketender_blocked\\{id=\"/test/events.lance\",.*step=\"index\".*} 1.0");
    poll(table("/test/events.lance", 5, List.of()));
    assertThat(metrics.scrape()).doesNotContain("laketender_blocked{");
  }

  @Test
  void countsACleanupWhileItRuns() {
    RunEvent.Origin origin = new RunEvent.Origin("run", "/t", OptionalLong.of(3));
    Location file = Location.parse("/t/file");

    metrics.onEvent(new RunEvent.Deleted(origin, file, RunEvent.Deleted.Reason.EXPIRED, 0));
    metrics.onEvent(new RunEvent.Expired(origin, List.of(1L, 2L), 10));
    metrics.onEvent(new RunEvent.Deleted(origin, file, RunEvent.Deleted.Reason.UNREFERENCED, 100));

    assertThat(metrics.scrape())
        .containsPattern("versions_expired_total\\{.*} 2.0")
        .containsPattern("files_deleted_total\\{.*} 1.0")
        .containsPattern("freed_bytes_total\\{.*} 110.0");
  }

  @Test
  void aStalledPollIsUnhealthyThoughNothingHasFailed() {
    Duration patience = Duration.ofMinutes(2);

    assertThat(new Health(metrics, () -> Duration.ofMinutes(1), patience).problems()).isEmpty();
    assertThat(new Health(metrics, () -> Duration.ofMinutes(3), patience).stall())
        .contains("a poll has made no progress for 3 min 0 s");
  }

  @Test
  void gaugesMoveBeforeThePollEnds() {
    RunEvent.Origin origin = new RunEvent.Origin("run", "lake", OptionalLong.of(3));
    BlockedWork blocked = new BlockedWork("events", Option.Step.INDEX, "no builder");

    metrics.onEvent(new RunEvent.Conflicted(origin, "events", "deleted meanwhile"));
    metrics.onEvent(new RunEvent.Polled(origin, table("lake", 2, List.of(blocked))));

    assertThat(metrics.scrape())
        .contains("laketender_tables{state=\"healthy\"} 1.0")
        .containsPattern("unindexed_rows\\{id=\"lake#events\".*} 9.0")
        .containsPattern("conflicts_total\\{id=\"lake#events\".*} 1.0")
        .containsPattern("skipped_total\\{id=\"lake#events\".*} 1.0")
        .containsPattern("last_success_timestamp_seconds\\{id=\"lake#events\".*} 77.0");
  }

  @Test
  void aTableIsNamedFromItsFailureUntilItsNextSuccess() {
    RunEvent.Origin origin = new RunEvent.Origin("run", "lake", OptionalLong.empty());
    WatchReport.Table table = table("lake", 2, List.of());
    Health health = new Health(metrics, () -> Duration.ZERO, Duration.ofMinutes(2));

    metrics.onEvent(
        new RunEvent.Failed(origin, new Failure("events", new LaketenderException("no"))));
    assertThat(health.problems()).containsExactly("failing: lake#events");
    metrics.onEvent(new RunEvent.Polled(origin, table));
    poll(table);
    assertThat(health.problems()).containsExactly("failing: lake#events");
    assertThat(health.stall()).isEmpty();
    assertThat(metrics.scrape()).contains("laketender_failing{").doesNotContain("last_success");

    metrics.onEvent(new RunEvent.Polled(origin, table));
    assertThat(health.problems()).isEmpty();
  }

  private void poll(WatchReport.Table... tables) {
    metrics.record(new WatchReport(List.of(tables), List.of(), List.of()));
  }

  private static WatchReport.Table table(
      String location, int fragments, List<BlockedWork> blocked) {
    return new WatchReport.Table(
        "events", location, WatchReport.State.HEALTHY, fragments, 9, blocked);
  }
}

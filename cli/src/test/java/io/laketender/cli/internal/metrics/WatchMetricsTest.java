package io.laketender.cli.internal.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.event.RunEvent;
import io.laketender.core.option.Option;
import io.laketender.core.report.BlockedWork;
import io.laketender.core.report.WatchReport;
import io.laketender.core.storage.Location;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class WatchMetricsTest {
  private final WatchMetrics metrics = new WatchMetrics();

  @Test
  void tablesOfOneNameHaveSeriesOfTheirOwn() {
    BlockedWork blocked = new BlockedWork("events", Option.Step.INDEX, "no builder");

    poll(
        table("/prod/events.lance", 2, List.of()),
        table("/test/events.lance", 5, List.of(blocked)));

    assertThat(metrics.scrape())
        .contains(
            "laketender_fragments{location=\"/prod/events.lance\",table=\"events\"} 2.0",
            "laketender_fragments{location=\"/test/events.lance\",table=\"events\"} 5.0",
            "laketender_blocked{location=\"/test/events.lance\",step=\"index\",table=\"events\"}"
                + " 1.0");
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

    assertThat(new Health(metrics, () -> Duration.ofMinutes(1), patience).problem()).isEmpty();
    assertThat(new Health(metrics, () -> Duration.ofMinutes(3), patience).problem())
        .contains("a poll has made no progress for 3 min 0 s");
  }

  private void poll(WatchReport.Table... tables) {
    metrics.record(new WatchReport(List.of(tables), List.of(), List.of()), Instant.EPOCH);
  }

  private static WatchReport.Table table(
      String location, int fragments, List<BlockedWork> blocked) {
    return new WatchReport.Table("events", location, WatchReport.State.HEALTHY, fragments, blocked);
  }
}

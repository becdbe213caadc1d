package io.laketender.cli.internal.metrics;

import io.laketender.core.event.RunEvent;
import io.laketender.core.event.RunListener;
import io.laketender.core.report.BlockedWork;
import io.laketender.core.report.WatchReport;
import io.laketender.core.report.WatchReport.State;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** A watcher as Prometheus metrics: counters of its events, and gauges of its last poll. */
public final class WatchMetrics implements RunListener {
  private static final Set<RunEvent.Deleted.Reason> CLEANED_UP =
      Set.of(RunEvent.Deleted.Reason.UNREFERENCED, RunEvent.Deleted.Reason.ORPHANED);

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final MultiGauge fragments =
      MultiGauge.builder("laketender.fragments").register(registry);
  private final MultiGauge blocked = MultiGauge.builder("laketender.blocked").register(registry);
  private volatile WatchReport lastPoll = new WatchReport(List.of(), List.of(), List.of());
  private volatile Instant lastPollEnded = Instant.EPOCH;

  public WatchMetrics() {
    for (State state : State.values()) {
      Gauge.builder("laketender.tables", () -> tablesIn(state))
          .tag("state", state.name().toLowerCase(Locale.ROOT))
          .register(registry);
    }
    Gauge.builder("laketender.last.poll.timestamp.seconds", () -> lastPollEnded.getEpochSecond())
        .register(registry);
  }

  @Override
  public void onEvent(RunEvent event) {
    String location = event.origin().location();
    if (event instanceof RunEvent.Committed commit && commit.fragmentsRemoved() > 0) {
      Tags tags = tagsOf(commit.table(), location);
      add("fragments.removed", tags, commit.fragmentsRemoved());
      add("fragments.added", tags, commit.fragmentsAdded());
      add("written.bytes", tags, commit.bytesAdded());
    } else if (event instanceof RunEvent.Expired expiry) {
      addCleanup(location, expiry.versions().size(), 0, expiry.bytes());
    } else if (event instanceof RunEvent.Deleted delete && CLEANED_UP.contains(delete.reason())) {
      addCleanup(location, 0, 1, delete.bytes());
    } else if (event instanceof RunEvent.Failed failed) {
      add("failures", tagsOf(failed.failure().table(), location), 1);
    }
  }

  public void record(WatchReport poll, Instant ended) {
    // A cleanup that found nothing starts its series at 0, so that a rate over them is defined.
    poll.runs()
        .forEach(
            run ->
                run.cleanup().histories().forEach(history -> addCleanup(history.name(), 0, 0, 0)));
    fragments.register(
        poll.tables().stream()
            .filter(table -> table.state() != State.FAILING)
            .map(table -> MultiGauge.Row.of(tagsOf(table), table.fragments()))
            .toList(),
        true);
    blocked.register(poll.tables().stream().flatMap(WatchMetrics::blockedSteps).toList(), true);
    lastPoll = poll;
    lastPollEnded = ended;
    registry.counter("laketender.polls").increment();
  }

  String scrape() {
    return registry.scrape();
  }

  /** Whether the last poll met a failure, or found a table still waiting out an earlier one. */
  boolean isAnyFailing() {
    return !lastPoll.failures().isEmpty() || tablesIn(State.FAILING) > 0;
  }

  private void addCleanup(String location, long versions, long files, long bytes) {
    Tags tags = tagsOf(location, location);
    add("versions.expired", tags, versions);
    add("files.deleted", tags, files);
    add("freed.bytes", tags, bytes);
  }

  private void add(String counter, Tags tags, long amount) {
    registry.counter("laketender." + counter, tags).increment((double) amount);
  }

  private static Stream<MultiGauge.Row<Number>> blockedSteps(WatchReport.Table table) {
    return table.blocked().stream()
        .map(BlockedWork::stepName)
        .distinct()
        .map(step -> MultiGauge.Row.of(tagsOf(table).and("step", step), 1));
  }

  private static Tags tagsOf(WatchReport.Table table) {
    return tagsOf(table.name(), table.location());
  }

  private static Tags tagsOf(String table, String location) {
    return Tags.of("table", table, "location", location);
  }

  private long tablesIn(State state) {
    return lastPoll.tables().stream().filter(table -> table.state() == state).count();
  }
}

package io.laketender.cli.internal.metrics;

import io.laketender.core.report.BlockedWork;
import io.laketender.core.report.CleanupReport.Pruned;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.report.CompactionReport.Rewrite;
import io.laketender.core.report.OptimizationReport;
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
import java.util.stream.Stream;

/** The polls of a watcher, as Prometheus metrics and a verdict on its health. */
public final class WatchMetrics {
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

  public void record(WatchReport poll, Instant ended) {
    poll.runs().forEach(this::record);
    poll.failures().forEach(failure -> add("failures", failure.table(), 1));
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

  /** Whether the last poll met no failure, and found no table still waiting out an earlier one. */
  boolean isHealthy() {
    return lastPoll.failures().isEmpty() && tablesIn(State.FAILING) == 0;
  }

  private void record(OptimizationReport run) {
    for (CompactionReport.Table table : run.compaction().tables()) {
      for (Rewrite rewrite : table.rewrites()) {
        add("fragments.removed", table.name(), rewrite.sources().size());
        add("fragments.added", table.name(), rewrite.fragmentsAdded());
        add("written.bytes", table.name(), rewrite.bytesAdded());
      }
    }
    run.compaction().autoCleanups().forEach(this::record);
    run.cleanup().histories().forEach(this::record);
  }

  private void record(Pruned history) {
    add("versions.expired", history.name(), history.expired().size());
    add("files.deleted", history.name(), history.deleted().size());
    add("freed.bytes", history.name(), history.bytesRemoved());
  }

  private void add(String counter, String table, long amount) {
    registry.counter("laketender." + counter, "table", table).increment((double) amount);
  }

  private static Stream<MultiGauge.Row<Number>> blockedSteps(WatchReport.Table table) {
    return table.blocked().stream()
        .map(BlockedWork::stepName)
        .distinct()
        .map(step -> MultiGauge.Row.of(tagsOf(table).and("step", step), 1));
  }

  private static Tags tagsOf(WatchReport.Table table) {
    return Tags.of("table", table.name(), "location", table.location());
  }

  private long tablesIn(State state) {
    return lastPoll.tables().stream().filter(table -> table.state() == state).count();
  }
}

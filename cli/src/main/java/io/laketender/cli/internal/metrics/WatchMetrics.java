package io.laketender.cli.internal.metrics;

import io.laketender.cli.internal.metrics.TableStates.Subject;
import io.laketender.core.event.RunEvent;
import io.laketender.core.event.RunListener;
import io.laketender.core.report.BlockedWork;
import io.laketender.core.report.WatchReport;
import io.laketender.core.report.WatchReport.State;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.MultiGauge.Row;
import io.micrometer.core.instrument.Tags;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** A watcher as Prometheus metrics, which follow its events and so move during a poll. */
public final class WatchMetrics implements RunListener {
  private static final Set<RunEvent.Deleted.Reason> CLEANED_UP =
      Set.of(RunEvent.Deleted.Reason.UNREFERENCED, RunEvent.Deleted.Reason.ORPHANED);

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final MultiGauge fragments = gauges("fragments");
  private final MultiGauge unindexed = gauges("unindexed.rows");
  private final MultiGauge blocked = gauges("blocked");
  private final MultiGauge failing = gauges("failing");
  private final MultiGauge lastSuccess = gauges("last.success.timestamp.seconds");
  private final TableStates states = new TableStates();
  private final Clock clock;
  private volatile Instant lastPollEnded = Instant.EPOCH;

  public WatchMetrics(Clock clock) {
    this.clock = clock;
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
    if (event instanceof RunEvent.Committed commit) {
      addCommit(commit);
    } else if (event instanceof RunEvent.Conflicted lost) {
      add("conflicts", tagsOf(new Subject(location, lost.table())), 1);
    } else if (event instanceof RunEvent.Polled polled) {
      addPolled(polled.table());
    } else if (event instanceof RunEvent.Expired expiry) {
      addCleanup(location, expiry.versions().size(), 0, expiry.bytes());
    } else if (event instanceof RunEvent.Deleted delete && CLEANED_UP.contains(delete.reason())) {
      addCleanup(location, 0, 1, delete.bytes());
    } else if (event instanceof RunEvent.Failed failed) {
      Subject subject = new Subject(location, failed.failure().table());
      states.failed(subject);
      add("failures", tagsOf(subject), 1);
    }
  }

  public void record(WatchReport poll) {
    // A cleanup that found nothing starts its series at 0, so that a rate over them is defined.
    poll.runs()
        .forEach(
            run ->
                run.cleanup().histories().forEach(history -> addCleanup(history.name(), 0, 0, 0)));
    states.ended(poll);
    lastPollEnded = clock.instant();
    registry.counter("laketender.polls").increment();
  }

  synchronized String scrape() {
    List<WatchReport.Table> tables = states.tables();
    List<WatchReport.Table> read =
        tables.stream().filter(table -> table.state() != State.FAILING).toList();
    set(fragments, read.stream().map(table -> Row.of(tagsOf(table), table.fragments())));
    set(unindexed, read.stream().map(table -> Row.of(tagsOf(table), table.unindexedRows())));
    set(blocked, tables.stream().flatMap(WatchMetrics::blockedSteps));
    set(failing, states.failing().stream().map(subject -> Row.of(tagsOf(subject), 1)));
    set(lastSuccess, tables.stream().flatMap(this::lastSuccessOf));
    return registry.scrape();
  }

  /** The ids of what failed at its last try. */
  List<String> failing() {
    return states.failing().stream().map(Subject::id).toList();
  }

  private void addCommit(RunEvent.Committed commit) {
    Tags tags = tagsOf(new Subject(commit.origin().location(), commit.table()));
    add("commits", tags.and("reason", commit.reason().name().toLowerCase(Locale.ROOT)), 1);
    if (commit.fragmentsRemoved() > 0) {
      add("fragments.removed", tags, commit.fragmentsRemoved());
      add("fragments.added", tags, commit.fragmentsAdded());
      add("written.bytes", tags, commit.bytesAdded());
    }
  }

  private void addPolled(WatchReport.Table table) {
    states.polled(table, clock.instant());
    // The series starts at 0, so that the first conflict shows as an increase.
    add("conflicts", tagsOf(table), 0);
    table.blocked().forEach(work -> add("skipped", tagsOf(table).and("step", work.stepName()), 1));
  }

  private void addCleanup(String location, long versions, long files, long bytes) {
    Tags tags = tagsOf(new Subject(location, location));
    add("versions.expired", tags, versions);
    add("files.deleted", tags, files);
    add("freed.bytes", tags, bytes);
  }

  private void add(String counter, Tags tags, long amount) {
    registry.counter("laketender." + counter, tags).increment((double) amount);
  }

  private MultiGauge gauges(String name) {
    return MultiGauge.builder("laketender." + name).register(registry);
  }

  private static void set(MultiGauge gauges, Stream<Row<Number>> rows) {
    gauges.register(rows.toList(), true);
  }

  private Stream<Row<Number>> lastSuccessOf(WatchReport.Table table) {
    return states.lastSuccess(table).stream()
        .map(time -> Row.of(tagsOf(table), time.getEpochSecond()));
  }

  private static Stream<Row<Number>> blockedSteps(WatchReport.Table table) {
    return table.blocked().stream()
        .map(BlockedWork::stepName)
        .distinct()
        .map(step -> Row.of(tagsOf(table).and("step", step), 1));
  }

  private static Tags tagsOf(WatchReport.Table table) {
    return tagsOf(Subject.of(table));
  }

  private static Tags tagsOf(Subject subject) {
    return Tags.of("id", subject.id(), "table", subject.name(), "location", subject.location());
  }

  private long tablesIn(State state) {
    return states.tables().stream().filter(table -> table.state() == state).count();
  }
}

package io.laketender.executor.internal.watch;

import io.laketender.core.event.RunEvent;
import io.laketender.core.option.Options;
import io.laketender.core.report.BlockedWork;
import io.laketender.core.report.Failure;
import io.laketender.core.report.OptimizationReport;
import io.laketender.core.report.WatchReport;
import io.laketender.core.table.IndexedSnapshot;
import io.laketender.core.table.ManifestStore;
import io.laketender.core.table.Snapshot;
import io.laketender.executor.internal.event.Events;
import io.laketender.executor.internal.run.Engine;
import io.laketender.executor.internal.run.OptimizationRun;
import io.laketender.executor.internal.run.Target;
import io.laketender.executor.internal.runtime.Failures;
import io.laketender.executor.internal.runtime.Resources;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** One target of a watcher. It is opened anew for each poll, and holds no lock in between. */
public final class WatchedTarget {

  private final Engine engine;
  private final String location;
  private final Map<String, String> storageOptions;
  private final String label;
  private final Options options;
  private final Schedule schedule;
  private final PollBackoff backoff;
  private final Map<String, Instant> lastCleanup = new HashMap<>();
  private final Map<String, List<BlockedWork>> blockedCleanups = new HashMap<>();

  /** When a watcher acts. */
  public record Schedule(Duration interval, long minFragmentsSaved, Duration cleanupInterval) {}

  /** The {@code label} names the target in reports, since its location may hold a password. */
  public WatchedTarget(
      Engine engine,
      String location,
      Map<String, String> storageOptions,
      String label,
      Options options,
      Schedule schedule) {
    Target.requireApplicable(engine.formats().of(location), options, OptimizationRun.steps());
    this.storageOptions = Map.copyOf(storageOptions);
    this.engine = engine;
    this.location = location;
    this.label = label;
    this.options = options;
    this.schedule = schedule;
    this.backoff = new PollBackoff(schedule.interval());
  }

  /** Gives {@code heartbeat} each sign of life. */
  public WatchReport poll(Runnable heartbeat) {
    backoff.nextPoll();
    WatchReport report =
        backoff.mayTry(label)
            ? visit(heartbeat)
            : new WatchReport(List.of(failing(label, label)), List.of(), List.of());
    backoff.settle(report.failures().stream().map(Failure::table).collect(Collectors.toSet()));
    return report;
  }

  private WatchReport visit(Runnable heartbeat) {
    Events events = new Events(engine.settings().listener(), heartbeat);
    Failures opening = new Failures(events::failed);
    Supplier<WatchReport> visit =
        () -> {
          try (Target target = engine.open(location, storageOptions, events)) {
            return new Poll(target).run();
          }
        };
    return events
        .run(() -> opening.attempt(label, visit))
        .orElseGet(() -> new WatchReport(List.of(), List.of(), opening.toList()));
  }

  private final class Poll {
    private final Target target;
    private final Resources resources;
    private final Failures failures;
    private final List<WatchReport.Table> tables = new ArrayList<>();
    private final List<OptimizationReport> runs = new ArrayList<>();

    Poll(Target target) {
      this.target = target;
      this.resources = target.resources();
      this.failures = resources.newFailures();
    }

    WatchReport run() {
      target.forEach(
          target.select(options, failures, OptimizationRun.steps()),
          selection -> failures.succeeds(selection.history().name(), () -> visit(selection)));
      return new WatchReport(tables, runs, failures.toList());
    }

    private void visit(Target.Selection selection) {
      ManifestStore history = selection.history();
      boolean mayTry = backoff.mayTry(history.name());
      List<String> toCompact = new ArrayList<>();
      List<WatchReport.Table> judged =
          selection.tables().stream()
              .map(
                  table ->
                      mayTry ? judge(history, table, toCompact) : failing(table, history.name()))
              .toList();
      List<WatchReport.State> states = judged.stream().map(WatchReport.Table::state).toList();
      boolean mayClean = mayTry && (states.isEmpty() || states.contains(WatchReport.State.HEALTHY));
      List<BlockedWork> blockedInRun = new ArrayList<>();
      if (states.contains(WatchReport.State.DUE) || (mayClean && isCleanupDue(history))) {
        OptimizationReport run = optimize(new Target.Selection(history, toCompact));
        blockedInRun.addAll(run.compaction().blocked());
        blockedInRun.addAll(run.index().blocked());
      }
      judged.forEach(table -> finish(withBlocked(table, blockedInRun)));
    }

    private void finish(WatchReport.Table table) {
      tables.add(table);
      resources.events().emit(origin -> new RunEvent.Polled(origin, table));
    }

    private OptimizationReport optimize(Target.Selection selection) {
      OptimizationRun run = new OptimizationRun(resources, options);
      run.optimize(selection);
      OptimizationReport report = run.report();
      runs.add(report);
      failures.include(run.failures());
      if (!report.cleanup().histories().isEmpty() && report.cleanup().failures().isEmpty()) {
        lastCleanup.put(selection.history().name(), resources.now());
        blockedCleanups.put(selection.history().name(), report.cleanup().blocked());
      }
      return report;
    }

    /** Adds the table to {@code toCompact} if that pays. */
    private WatchReport.Table judge(ManifestStore history, String table, List<String> toCompact) {
      if (!backoff.mayTry(table)) {
        return failing(table, history.name());
      }
      return failures
          .attempt(
              table,
              () -> {
                Snapshot snapshot = history.snapshot(table, options);
                resources.events().stillWorking();
                int fragments = snapshot.fragments().size();
                long unindexed = IndexedSnapshot.unindexedRowsOf(snapshot);
                if (snapshot.isPaused()) {
                  return new WatchReport.Table(
                      table,
                      history.name(),
                      WatchReport.State.PAUSED,
                      fragments,
                      unindexed,
                      List.of());
                }
                DueWork due =
                    DueWork.of(history, table, snapshot, options, schedule.minFragmentsSaved());
                if (due.compaction()) {
                  toCompact.add(table);
                }
                return new WatchReport.Table(
                    table, history.name(), due.state(), fragments, unindexed, due.blocked());
              })
          .orElse(failing(table, history.name()));
    }

    private boolean isCleanupDue(ManifestStore history) {
      Instant last = lastCleanup.get(history.name());
      return last == null
          || Duration.between(last, resources.now()).compareTo(schedule.cleanupInterval()) >= 0;
    }
  }

  /** A cleanup runs rarely, so what it could not do stands until the next one. */
  private WatchReport.Table withBlocked(WatchReport.Table table, List<BlockedWork> inRun) {
    Set<BlockedWork> blocked = new LinkedHashSet<>(table.blocked());
    inRun.stream().filter(work -> work.table().equals(table.name())).forEach(blocked::add);
    blocked.addAll(blockedCleanups.getOrDefault(table.location(), List.of()));
    return new WatchReport.Table(
        table.name(),
        table.location(),
        table.state(),
        table.fragments(),
        table.unindexedRows(),
        List.copyOf(blocked));
  }

  private static WatchReport.Table failing(String name, String location) {
    return new WatchReport.Table(name, location, WatchReport.State.FAILING, 0, 0, List.of());
  }
}

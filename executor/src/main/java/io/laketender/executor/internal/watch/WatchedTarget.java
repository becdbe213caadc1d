package io.laketender.executor.internal.watch;

import io.laketender.core.option.Options;
import io.laketender.core.report.BlockedWork;
import io.laketender.core.report.Failure;
import io.laketender.core.report.OptimizationReport;
import io.laketender.core.report.WatchReport;
import io.laketender.core.table.ManifestStore;
import io.laketender.core.table.Snapshot;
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
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One target of a watcher. It is opened anew for each poll, and holds no lock in between. */
public final class WatchedTarget {
  private static final Logger LOG = LoggerFactory.getLogger(WatchedTarget.class);

  private final Engine engine;
  private final String location;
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
      Engine engine, String location, String label, Options options, Schedule schedule) {
    new Target(engine.formatOf(location), List.of())
        .requireApplicable(options, OptimizationRun.steps());
    this.engine = engine;
    this.location = location;
    this.label = label;
    this.options = options;
    this.schedule = schedule;
    this.backoff = new PollBackoff(schedule.interval());
  }

  public WatchReport poll() {
    backoff.nextPoll();
    Poll poll = new Poll(engine.newResources());
    if (backoff.mayTry(label)) {
      poll.failures.succeeds(label, poll::visitTarget);
    } else {
      poll.tables.add(failing(label, label));
    }
    List<Failure> failures = poll.failures.toList();
    failures.forEach(
        failure -> LOG.debug("{} will be tried again later", failure.table(), failure.cause()));
    backoff.settle(failures.stream().map(Failure::table).collect(Collectors.toSet()));
    return new WatchReport(poll.tables, poll.runs, failures);
  }

  private final class Poll {
    private final Resources resources;
    private final Failures failures = new Failures();
    private final List<WatchReport.Table> tables = new ArrayList<>();
    private final List<OptimizationReport> runs = new ArrayList<>();

    Poll(Resources resources) {
      this.resources = resources;
    }

    void visitTarget() {
      try (Target target = engine.open(location, resources)) {
        for (Target.Selection selection :
            target.select(options, failures, OptimizationRun.steps())) {
          failures.succeeds(selection.history().name(), () -> visit(selection));
        }
      }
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
      judged.forEach(table -> tables.add(withBlocked(table, blockedInRun)));
    }

    private OptimizationReport optimize(Target.Selection selection) {
      OptimizationRun run = new OptimizationRun(resources, options);
      run.optimize(selection);
      OptimizationReport report = run.report();
      runs.add(report);
      run.failures().forEach(failure -> failures.add(failure.table(), failure.cause()));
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
                int fragments = snapshot.fragments().size();
                if (snapshot.isPaused()) {
                  return new WatchReport.Table(
                      table, history.name(), WatchReport.State.PAUSED, fragments, List.of());
                }
                DueWork due =
                    DueWork.of(history, table, snapshot, options, schedule.minFragmentsSaved());
                if (due.compaction()) {
                  toCompact.add(table);
                }
                return new WatchReport.Table(
                    table, history.name(), due.state(), fragments, due.blocked());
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
        table.name(), table.location(), table.state(), table.fragments(), List.copyOf(blocked));
  }

  private static WatchReport.Table failing(String name, String location) {
    return new WatchReport.Table(name, location, WatchReport.State.FAILING, 0, List.of());
  }
}

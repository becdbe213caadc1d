package io.laketender.executor.internal.watch;

import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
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
import io.laketender.planner.internal.CompactionPlanner;
import io.laketender.planner.internal.PlannedWork;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
      poll.tables.add(new WatchReport.Table(label, WatchReport.State.FAILING, 0));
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
      List<WatchReport.Table> judged =
          selection.tables().stream()
              .map(table -> mayTry ? judge(history, table) : failing(table))
              .toList();
      tables.addAll(judged);
      List<String> due =
          judged.stream()
              .filter(table -> table.state() == WatchReport.State.DUE)
              .map(WatchReport.Table::name)
              .toList();
      boolean mayClean =
          judged.isEmpty()
              || judged.stream().anyMatch(table -> table.state() == WatchReport.State.HEALTHY);
      if (!due.isEmpty() || (mayTry && mayClean && isCleanupDue(history))) {
        optimize(new Target.Selection(history, due));
      }
    }

    private void optimize(Target.Selection selection) {
      OptimizationRun run = new OptimizationRun(resources, options);
      run.optimize(selection);
      OptimizationReport report = run.report();
      runs.add(report);
      run.failures().forEach(failure -> failures.add(failure.table(), failure.cause()));
      if (!report.cleanup().histories().isEmpty() && report.cleanup().failures().isEmpty()) {
        lastCleanup.put(selection.history().name(), resources.now());
      }
    }

    private WatchReport.Table judge(ManifestStore history, String table) {
      if (!backoff.mayTry(table)) {
        return failing(table);
      }
      return failures
          .attempt(
              table,
              () -> {
                Snapshot snapshot = history.snapshot(table, options);
                return new WatchReport.Table(table, stateOf(snapshot), snapshot.fragments().size());
              })
          .orElse(failing(table));
    }

    private boolean isCleanupDue(ManifestStore history) {
      Instant last = lastCleanup.get(history.name());
      return last == null
          || Duration.between(last, resources.now()).compareTo(schedule.cleanupInterval()) >= 0;
    }
  }

  private WatchReport.State stateOf(Snapshot snapshot) {
    if (snapshot.isPaused()) {
      return WatchReport.State.PAUSED;
    }
    CompactionPlanner planner =
        new CompactionPlanner(snapshot.policy(), options.get(CommonOptions.STRATEGY).orElseThrow());
    PlannedWork work = planner.plan(snapshot.fragments());
    long saved =
        work.bins().stream()
            .mapToLong(bin -> (long) bin.size() - planner.forecast(bin).fragmentsAdded())
            .sum();
    boolean due =
        saved + work.remaining().fragments() - work.remaining().tasks()
                >= schedule.minFragmentsSaved()
            || work.bins().stream().flatMap(List::stream).anyMatch(planner::needsRewriteAlone);
    return due && !work.bins().isEmpty() ? WatchReport.State.DUE : WatchReport.State.HEALTHY;
  }

  private static WatchReport.Table failing(String name) {
    return new WatchReport.Table(name, WatchReport.State.FAILING, 0);
  }
}

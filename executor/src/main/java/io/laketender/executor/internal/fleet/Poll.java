package io.laketender.executor.internal.fleet;

import io.laketender.core.event.RunEvent;
import io.laketender.core.option.Options;
import io.laketender.core.policy.ScheduleOptions;
import io.laketender.core.report.BlockedWork;
import io.laketender.core.report.Failure;
import io.laketender.core.report.OptimizationReport;
import io.laketender.core.report.WatchReport;
import io.laketender.core.table.IndexedSnapshot;
import io.laketender.core.table.KeptOpen;
import io.laketender.core.table.ManifestStore;
import io.laketender.core.table.Snapshot;
import io.laketender.executor.internal.event.Events;
import io.laketender.executor.internal.policy.TargetRules;
import io.laketender.executor.internal.run.Engine;
import io.laketender.executor.internal.runtime.Failures;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One poll of a watcher: it looks at every table, and then does the work that is due. */
public final class Poll {
  private static final Duration CLEANUP_INTERVAL = Duration.ofDays(1);

  private final Engine engine;
  private final WatchMemory memory;
  private final Events events;
  private final Map<Failures, PollBackoff> backoffs = new LinkedHashMap<>();
  private final Map<Visit, List<WatchReport.Table>> judged = new LinkedHashMap<>();
  private final List<WatchReport.Table> waitingTargets = new ArrayList<>();
  private final List<OptimizationReport> runs = new ArrayList<>();

  public Poll(Engine engine, WatchMemory memory, Events events) {
    this.engine = engine;
    this.memory = memory;
    this.events = events;
  }

  /** The {@code run} has the options of the poll as a whole. */
  public WatchReport run(List<TargetRules> targets, Options run, Duration interval) {
    try (Roster roster = new Roster(engine, events, run)) {
      enrol(targets, roster);
      RunBudget budget = new RunBudget(engine.settings(), run);
      for (Member member : roster.members()) {
        String name = member.history().name();
        events.runAt(
            name, () -> member.failures().succeeds(name, () -> survey(new Visit(member, budget))));
      }
      memory.agenda.run(List.copyOf(judged.keySet()), this::finish);
    }
    settle(interval);
    return new WatchReport(
        Stream.concat(waitingTargets.stream(), judged.values().stream().flatMap(List::stream))
            .toList(),
        runs,
        backoffs.keySet().stream().flatMap(failures -> failures.toList().stream()).toList());
  }

  private void enrol(List<TargetRules> targets, Roster roster) {
    Map<String, Failures> byLocation = new HashMap<>();
    for (int index = 0; index < targets.size(); index++) {
      String label = Roster.label(index);
      Failures failures =
          byLocation.computeIfAbsent(targets.get(index).target().location(), this::begin);
      if (backoffOf(failures).mayTry(label)) {
        roster.add(label, targets.get(index), failures);
      } else {
        waitingTargets.add(failing(label, label));
      }
    }
    memory.backoffs.keySet().retainAll(byLocation.keySet());
  }

  private Failures begin(String location) {
    Failures failures = new Failures(events::failed);
    PollBackoff backoff = memory.backoffs.computeIfAbsent(location, unused -> new PollBackoff());
    backoff.nextPoll();
    backoffs.put(failures, backoff);
    return failures;
  }

  private void survey(Visit visit) {
    Member member = visit.member();
    boolean mayTry = backoffOf(member.failures()).mayTry(member.history().name());
    List<WatchReport.Table> tables =
        KeptOpen.during(
            member.history(),
            () ->
                member.tables().stream()
                    .map(
                        table ->
                            mayTry ? judge(visit, table) : failing(table, member.history().name()))
                    .toList());
    judged.put(visit, tables);
    List<String> healthy =
        tables.stream()
            .filter(table -> table.state() == WatchReport.State.HEALTHY)
            .map(WatchReport.Table::name)
            .toList();
    boolean mayClean = mayTry && (tables.isEmpty() || !healthy.isEmpty());
    if (!visit.tableTurns().isEmpty() || (mayClean && isCleanupDue(member))) {
      visit.closeWith(healthy);
    }
  }

  /** Gives the table a turn if that pays. */
  private WatchReport.Table judge(Visit visit, String table) {
    Member member = visit.member();
    ManifestStore history = member.history();
    Options options = member.selection().optionsOf(table);
    Supplier<WatchReport.Table> looking =
        () -> {
          Snapshot snapshot = history.snapshot(table, options);
          events.stillWorking();
          WatchReport.State state = WatchReport.State.PAUSED;
          List<BlockedWork> blocked = List.of();
          if (!snapshot.isPaused()) {
            DueWork due = DueWork.of(history, table, snapshot, options);
            state = due.state();
            blocked = due.blocked();
            if (state == WatchReport.State.DUE) {
              visit.add(table, due, due.compaction());
            }
          }
          return new WatchReport.Table(
              table,
              history.name(),
              state,
              snapshot.fragments().size(),
              IndexedSnapshot.unindexedRowsOf(snapshot),
              blocked);
        };
    return backoffOf(member.failures()).mayTry(table)
        ? member.failures().attempt(table, looking).orElse(failing(table, history.name()))
        : failing(table, history.name());
  }

  private boolean isCleanupDue(Member member) {
    WatchMemory.Closing last = memory.closings.get(member.history().name());
    Duration interval =
        member.options().get(ScheduleOptions.CLEANUP_INTERVAL).orElse(CLEANUP_INTERVAL);
    return last == null || Duration.between(last.time(), now()).compareTo(interval) >= 0;
  }

  private void finish(Visit visit) {
    Member member = visit.member();
    List<BlockedWork> blocked = new ArrayList<>();
    visit
        .report()
        .ifPresent(
            report -> {
              runs.add(report);
              member.failures().include(report.failures());
              blocked.addAll(report.compaction().blocked());
              blocked.addAll(report.index().blocked());
              if (visit.hasClosed() && report.cleanup().failures().isEmpty()) {
                memory.closings.put(
                    member.history().name(),
                    new WatchMemory.Closing(now(), report.cleanup().blocked()));
              }
            });
    List<WatchReport.Table> tables =
        Objects.requireNonNull(judged.get(visit)).stream()
            .map(
                table ->
                    visit.wasPutOff(table.name()) ? table.in(WatchReport.State.DEFERRED) : table)
            .map(table -> withBlocked(table, blocked))
            .toList();
    judged.put(visit, tables);
    tables.forEach(table -> events.emit(origin -> new RunEvent.Polled(origin, table)));
  }

  private void settle(Duration interval) {
    backoffs.forEach(
        (failures, backoff) ->
            backoff.settle(
                failures.toList().stream().map(Failure::table).collect(Collectors.toSet()),
                interval));
    memory
        .closings
        .keySet()
        .retainAll(
            judged.keySet().stream()
                .map(visit -> visit.member().history().name())
                .collect(Collectors.toSet()));
  }

  /** A cleanup runs rarely, so what it could not do stands until the next one. */
  private WatchReport.Table withBlocked(WatchReport.Table table, List<BlockedWork> inRun) {
    Set<BlockedWork> blocked = new LinkedHashSet<>(table.blocked());
    inRun.stream().filter(work -> work.table().equals(table.name())).forEach(blocked::add);
    Optional.ofNullable(memory.closings.get(table.location()))
        .ifPresent(last -> blocked.addAll(last.blocked()));
    return new WatchReport.Table(
        table.name(),
        table.location(),
        table.state(),
        table.fragments(),
        table.unindexedRows(),
        List.copyOf(blocked));
  }

  private PollBackoff backoffOf(Failures ofTarget) {
    return Objects.requireNonNull(backoffs.get(ofTarget));
  }

  private Instant now() {
    return engine.settings().clock().instant();
  }

  private static WatchReport.Table failing(String name, String location) {
    return new WatchReport.Table(name, location, WatchReport.State.FAILING, 0, 0, List.of());
  }
}

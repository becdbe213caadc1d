package io.laketender.executor.internal.fleet;

import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.policy.Policy;
import io.laketender.core.report.InspectionReport;
import io.laketender.core.report.OptimizationReport;
import io.laketender.core.table.KeptOpen;
import io.laketender.executor.internal.event.Events;
import io.laketender.executor.internal.policy.TargetRules;
import io.laketender.executor.internal.run.Engine;
import io.laketender.executor.internal.run.InspectionRun;
import io.laketender.executor.internal.runtime.Failures;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One call of {@code optimize} or {@code inspect} on all targets of a policy. */
public final class FleetRun {
  private final Engine engine;
  private final List<TargetRules> targets;
  private final Options options;
  private final Events events;
  private final Failures failures;

  public FleetRun(Engine engine, Policy policy, Options call) {
    this.engine = engine;
    this.targets = TargetRules.of(policy, call, engine.formats());
    this.options = call.over(policy.defaults());
    this.events = new Events(engine.settings().listener(), () -> {});
    this.failures = new Failures(events::failed);
  }

  public OptimizationReport optimize() {
    return withMembers(
        members -> {
          RunBudget budget = new RunBudget(engine.settings(), options);
          List<Visit> visits = new ArrayList<>();
          members.forEach(
              member ->
                  attempt(
                          member,
                          () -> KeptOpen.during(member.history(), () -> visit(member, budget)))
                      .ifPresent(visits::add));
          List<OptimizationReport> reports = new ArrayList<>();
          new Agenda().run(visits, visit -> visit.report().ifPresent(reports::add));
          boolean dryRun = options.isOn(CommonOptions.DRY_RUN);
          reports.add(
              OptimizationReport.of(dryRun, all(visits, Visit::leftOver), failures.toList()));
          return OptimizationReport.of(dryRun, reports);
        });
  }

  /** The call must ask for a dry run. Windows and the run's budget do not hide what is due. */
  public InspectionReport inspect() {
    return withMembers(
        members -> {
          List<InspectionReport> reports = new ArrayList<>();
          for (Member member : members) {
            attempt(
                    member,
                    () ->
                        new InspectionRun(member.target(), member.options())
                            .report(List.of(member.selection())))
                .ifPresent(reports::add);
          }
          return new InspectionReport(
              all(reports, InspectionReport::tables),
              all(reports, InspectionReport::histories),
              OptimizationReport.of(
                  true, reports.stream().map(InspectionReport::forecast).toList()),
              Stream.concat(
                      failures.toList().stream(), all(reports, InspectionReport::failures).stream())
                  .toList());
        });
  }

  private <T> T withMembers(Function<List<Member>, T> work) {
    return events.run(
        () -> {
          try (Roster roster = new Roster(engine, events, options)) {
            for (int index = 0; index < targets.size(); index++) {
              roster.add(Roster.label(index), targets.get(index), failures);
            }
            return work.apply(roster.members());
          }
        });
  }

  private <T> Optional<T> attempt(Member member, Supplier<T> work) {
    String name = member.history().name();
    return events.at(name, () -> failures.attempt(name, work));
  }

  private static Visit visit(Member member, RunBudget budget) {
    Visit visit = new Visit(member, budget);
    Failures untold = new Failures(failure -> {});
    member
        .selection()
        .tables()
        .forEach(
            (table, own) -> {
              Supplier<DueWork> survey =
                  () ->
                      DueWork.of(
                          member.history(), table, member.history().snapshot(table, own), own);
              visit.add(table, untold.attempt(table, survey).orElse(DueWork.UNKNOWN), true);
            });
    visit.closeWith(List.of());
    return visit;
  }

  private static <R, T> List<T> all(List<R> reports, Function<R, List<T>> part) {
    return reports.stream().flatMap(report -> part.apply(report).stream()).toList();
  }
}

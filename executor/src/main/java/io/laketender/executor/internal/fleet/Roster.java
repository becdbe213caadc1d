package io.laketender.executor.internal.fleet;

import io.laketender.core.LaketenderException;
import io.laketender.core.option.Options;
import io.laketender.core.policy.ScheduleOptions;
import io.laketender.core.policy.Shard;
import io.laketender.executor.internal.event.Events;
import io.laketender.executor.internal.policy.TargetRules;
import io.laketender.executor.internal.run.Engine;
import io.laketender.executor.internal.run.OptimizationRun;
import io.laketender.executor.internal.run.Target;
import io.laketender.executor.internal.runtime.Failures;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** The targets of a policy, open for one run. A target that fails does not stop the others. */
final class Roster implements AutoCloseable {
  private final Engine engine;
  private final Events events;
  private final Shard shard;
  private final List<Target> opened = new ArrayList<>();
  private final Map<List<Object>, List<Member>> byHistory = new LinkedHashMap<>();

  Roster(Engine engine, Events events, Options run) {
    this.engine = engine;
    this.events = events;
    this.shard = run.get(ScheduleOptions.SHARD).orElse(Shard.ALL);
  }

  /** What names a target in reports, since its location may hold a password. */
  static String label(int index) {
    return "target " + (index + 1);
  }

  void add(String label, TargetRules rules, Failures failures) {
    failures.succeeds(label, () -> enrol(rules, failures));
  }

  /**
   * Each history once. One that two targets give different rules is refused, since the shorter of
   * two retentions would win.
   */
  List<Member> members() {
    List<Member> members = new ArrayList<>();
    for (List<Member> same : byHistory.values()) {
      Member first = same.get(0);
      if (same.stream().allMatch(other -> hasSameRules(first, other))) {
        members.add(first);
      } else {
        String name = first.history().name();
        first
            .failures()
            .add(
                name,
                new LaketenderException(
                    name
                        + ": two targets reach it with different rules; exclude it from one, or"
                        + " give its rule under tables"));
      }
    }
    return members;
  }

  @Override
  public void close() {
    opened.forEach(Target::close);
  }

  private void enrol(TargetRules rules, Failures failures) {
    Target target = engine.open(rules.target().location(), rules.target().storage(), events);
    opened.add(target);
    Options options =
        rules.ofHistory(List.of(), Set.of()).only(option -> !ScheduleOptions.ALL.contains(option));
    target.forEach(
        target.select(options, failures, OptimizationRun.steps()),
        found ->
            failures
                .attempt(
                    found.history().name(), () -> Member.of(target, found, rules, shard, failures))
                .flatMap(Function.identity())
                .ifPresent(this::enrol));
  }

  private void enrol(Member member) {
    List<Object> key = List.of(member.history().name(), TargetRules.scopeOf(member.options()));
    byHistory.computeIfAbsent(key, unused -> new ArrayList<>()).add(member);
  }

  private static boolean hasSameRules(Member one, Member other) {
    return one.options().equals(other.options())
        && one.selection().tables().equals(other.selection().tables());
  }
}

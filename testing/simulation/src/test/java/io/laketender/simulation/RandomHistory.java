package io.laketender.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.Maintenance;
import io.laketender.core.option.Options;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.report.CompactionPlan;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.report.Failure;
import io.laketender.core.report.OptimizationReport;
import io.laketender.table.ducklake.DuckLakeOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;

/** The random steps of one writer and two maintainers, which follow from a seed. */
final class RandomHistory {
  private static final int STEPS = 60;
  private static final int MAINTAINERS = 2;

  private enum Call {
    COMPACT,
    CLEANUP,
    OPTIMIZE,
    EXECUTE,
    COMMIT
  }

  private final Dice dice;
  private final Tally tally;
  private final Simulation simulation;
  private final List<String> steps = new ArrayList<>();
  private final Map<Run, Call> calls = new LinkedHashMap<>();

  /** Results that are committed later, more than once, or never. */
  private final List<RewriteResult> results = new CopyOnWriteArrayList<>();

  /** Runs that were told to spare no reader. */
  private final Set<Run> reckless = new HashSet<>();

  /** Whether some cleanups of this history run on a host with a fast clock. */
  private final boolean skewed;

  private RandomHistory(Dice dice, Tally tally, Simulation simulation) {
    this.skewed = dice.oneIn(3);
    this.dice = dice;
    this.tally = tally;
    this.simulation = simulation;
  }

  static void play(Format format, long seed, boolean judged, Tally tally) {
    Dice dice = new Dice(seed);
    try (Simulation simulation = new Simulation(format, dice, tally)) {
      RandomHistory history = new RandomHistory(dice, tally, simulation);
      try {
        history.play(judged);
      } catch (RuntimeException | AssertionError e) {
        throw new AssertionError(
            "seed %d failed after these steps:%n%s%n%s"
                .formatted(seed, String.join("\n", history.steps), e.getMessage()),
            e);
      }
    }
    tally.count("histories");
  }

  private void play(boolean judged) {
    // The first cleanup of a lake records whose data path it is.
    simulation.cleanUp(Policy.KEEP_ALL);
    for (int step = 0; step < STEPS; step++) {
      takeStep(simulation.running());
      tally.count("steps");
    }
    simulation.running().forEach(run -> advance(run, Integer.MAX_VALUE, false));
    if (judged) {
      simulation.judge();
    }
    steps.add("recover");
    simulation.recover();
  }

  private void takeStep(List<Run> running) {
    if (dice.oneIn(3)) {
      String write = simulation.write();
      steps.add(write);
      tally.count("writer: " + write);
    } else if (dice.oneIn(10) && Collections.disjoint(running, reckless)) {
      steps.add("open a reader");
      simulation.openReader();
    } else if (running.isEmpty()) {
      takeStepAtRest();
    } else if (running.size() < MAINTAINERS && dice.oneIn(2)) {
      start(dice.pick(List.of(Call.values())));
    } else if (dice.oneIn(3)) {
      advance(dice.pick(running), Integer.MAX_VALUE, false);
    } else if (dice.oneIn(3)) {
      advance(dice.pick(running), 1 + dice.below(40), false);
    } else {
      advance(dice.pick(running), dice.below(8), true);
    }
  }

  private void takeStepAtRest() {
    if (dice.oneIn(3)) {
      Duration time = Duration.ofDays(dice.pick(List.of(1, 3, 8)));
      steps.add("wait " + time);
      simulation.letPass(time);
    } else if (!skewed && dice.oneIn(8)) {
      steps.add("deliver a commit late");
      tally.count("late commits");
      simulation.deliverCommitLate();
    } else {
      start(dice.pick(List.of(Call.values())));
    }
  }

  private void start(Call chosen) {
    Call call = chosen == Call.COMMIT && results.isEmpty() ? Call.OPTIMIZE : chosen;
    boolean cleans = call == Call.CLEANUP || call == Call.OPTIMIZE;
    Policy policy = cleans ? dice.pick(List.of(Policy.values())) : Policy.KEEP_ALL;
    Options compaction = simulation.world().randomCompaction();
    Options cleanup = simulation.world().randomCleanup().over(policy.options());
    List<RewriteResult> latest =
        List.copyOf(results).subList(Math.max(0, results.size() - 3), results.size());
    List<Fault> faults =
        Stream.generate(() -> Fault.random(dice, simulation.world().faultScopes()))
            .limit(dice.pick(List.of(0, 0, 1, 1, 2)))
            .toList();
    Function<Maintenance, List<Failure>> work =
        switch (call) {
          case COMPACT -> opened -> counted(opened.compact(compaction)).failures();
          case CLEANUP -> opened -> opened.cleanup(cleanup).failures();
          case OPTIMIZE -> opened -> optimize(opened, compaction.over(cleanup));
          case EXECUTE -> opened -> execute(opened, compaction);
          case COMMIT -> opened -> counted(opened.commit(latest, Options.none())).failures();
        };
    Duration ahead = skewed && cleans && dice.oneIn(2) ? Simulation.SKEW : Duration.ZERO;
    tally.count("runs on a fast clock", ahead.isZero() ? 0 : 1);
    Run run = simulation.start(policy, faults, ahead, work);
    if (cleans && sparesNoReader(policy, cleanup)) {
      reckless.add(run);
      simulation.closeReader();
    }
    calls.put(run, call);
    steps.add(
        "start %s %s %s %s, %s ahead".formatted(name(run), compaction, cleanup, faults, ahead));
  }

  private static boolean sparesNoReader(Policy policy, Options cleanup) {
    return policy == Policy.EXPIRE_ALL || cleanup.isOn(DuckLakeOptions.CLEANUP_ALL);
  }

  private List<Failure> optimize(Maintenance opened, Options options) {
    OptimizationReport report = opened.optimize(options);
    counted(report.compaction());
    return Simulation.failuresOf(report);
  }

  private List<Failure> execute(Maintenance opened, Options options) {
    CompactionPlan plan = opened.plan(options);
    plan.tasks().forEach(task -> results.add(opened.execute(task, Options.none())));
    return plan.forecast().failures();
  }

  private CompactionReport counted(CompactionReport report) {
    report.tables().forEach(table -> tally.count("rewrites committed", table.rewrites().size()));
    return report;
  }

  private void advance(Run run, int count, boolean changes) {
    steps.add(
        "%s makes %s"
            .formatted(
                name(run),
                count == Integer.MAX_VALUE
                    ? "all its calls"
                    : count + (changes ? " changes" : " calls")));
    boolean hadRevived = !simulation.model().revived().isEmpty();
    if (!simulation.advance(run, count, changes)) {
      return;
    }
    steps.add(
        "%s ended at versions %s: %s"
            .formatted(name(run), simulation.model().retained(), run.failures()));
    tally.count("runs");
    run.struck().forEach(fault -> tally.count("faults: " + fault.effect()));
    boolean unhindered = run.struck().stream().allMatch(Fault::isBrief);
    if (unhindered && !run.wasOvertaken() && !hadRevived && calls.get(run) != Call.COMMIT) {
      assertThat(run.failures()).as("failures of a run that nothing hindered").isEmpty();
    }
    if (unhindered && !hadRevived) {
      assertThat(simulation.model().revived()).as("expired versions that came back").isEmpty();
    }
  }

  private String name(Run run) {
    return calls.get(run) + "#" + List.copyOf(calls.keySet()).indexOf(run);
  }
}

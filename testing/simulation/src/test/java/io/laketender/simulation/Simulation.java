package io.laketender.simulation;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.LaketenderException;
import io.laketender.core.Maintenance;
import io.laketender.core.option.Options;
import io.laketender.core.report.Failure;
import io.laketender.core.report.OptimizationReport;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.testkit.InMemoryStore;
import io.laketender.testkit.ManualClock;
import java.io.File;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import java.util.stream.Stream;

/** A world, the runs that maintain it, and the checks that follow every step of any of them. */
final class Simulation implements AutoCloseable {
  static final String SCHEME = "memory";

  /** How far ahead a wrong clock runs. */
  static final Duration SKEW = Duration.ofDays(30);

  /** Longer than either format spares a file that no version names. */
  static final Duration LONG_WAIT = Duration.ofDays(8);

  private final ManualClock clock = new ManualClock(Instant.parse("2026-01-01T00:00:00Z"));
  private final InMemoryStore store = new InMemoryStore(clock);
  private final Model model = new Model();
  private final List<Run> running = new ArrayList<>();
  private final World world;
  private final Tally tally;
  private OpenReader reader;

  Simulation(Format format, Dice dice, Tally tally) {
    this.world = format.newWorld(new World.Means(store, clock, model, dice));
    this.tally = tally;
    world.neglect();
    check(Policy.KEEP_ALL);
  }

  World world() {
    return world;
  }

  InMemoryStore store() {
    return store;
  }

  Model model() {
    return model;
  }

  List<Run> running() {
    return List.copyOf(running);
  }

  String write() {
    running.forEach(Run::overtake);
    String step = world.write(running);
    check(Policy.KEEP_ALL);
    return step;
  }

  Run start(Policy policy, List<Fault> faults, Function<Maintenance, List<Failure>> call) {
    return start(policy, faults, Duration.ZERO, call);
  }

  /** Starts a run on a host whose clock is {@code ahead} of the store's and the writer's. */
  Run start(
      Policy policy,
      List<Fault> faults,
      Duration ahead,
      Function<Maintenance, List<Failure>> call) {
    Run run = new Run(store, policy, faults).start(world, Clock.offset(clock, ahead), call);
    running.add(run);
    return run;
  }

  /** Opens the latest version, whose files must stay until time passes after its replacement. */
  void openReader() {
    reader = OpenReader.onLatest(world);
  }

  void closeReader() {
    reader = null;
  }

  /** Runs a cleanup to its end, with no fault and nobody else at work. */
  void cleanUp(Policy policy) {
    Run cleanup = start(policy, List.of(), opened -> opened.cleanup(policy.options()).failures());
    advance(cleanup, Integer.MAX_VALUE, false);
    assertThat(cleanup.failures()).as("failures of an undisturbed cleanup").isEmpty();
  }

  /** As on a replica, a file arrives, and its version only after a cleanup more than a week on. */
  void deliverCommitLate() {
    letPass(Duration.ofSeconds(1));
    world.beginAppend();
    advanceClock(LONG_WAIT);
    cleanUp(Policy.A_WEEK);
    letPass(Duration.ZERO);
  }

  /** Lets a run make some calls, and tells whether it has ended. */
  boolean advance(Run run, int calls, boolean countChangesOnly) {
    running.stream().filter(other -> other != run).forEach(Run::overtake);
    run.gate().allow(calls, countChangesOnly);
    check(run.policy());
    if (run.gate().hasEnded()) {
      running.remove(run);
      requireExplainedFailures(run);
    }
    return run.gate().hasEnded();
  }

  /** Runs an {@code optimize} that takes all there is, with nobody else at work. */
  Run optimize(List<Fault> faults) {
    Options options = world.thoroughCompaction().over(Policy.EXPIRE_ALL.options());
    Run run = start(Policy.EXPIRE_ALL, faults, opened -> failuresOf(opened.optimize(options)));
    advance(run, Integer.MAX_VALUE, false);
    return run;
  }

  static List<Failure> failuresOf(OptimizationReport report) {
    return Stream.concat(
            report.compaction().failures().stream(), report.cleanup().failures().stream())
        .toList();
  }

  /** Nobody may be at work, since files are safe only for so long before their commit. */
  void letPass(Duration time) {
    world.finishWriting();
    check(Policy.KEEP_ALL);
    advanceClock(time);
  }

  /**
   * One undisturbed run finishes the job, and a later cleanup leaves nothing that is not needed.
   */
  void recover() {
    closeReader();
    letPass(Duration.ZERO);
    assertThat(optimize(List.of()).failures()).as("failures of the next run").isEmpty();
    letPass(SKEW.plus(LONG_WAIT));
    // Leftovers go only once the history has moved past them.
    world.beginAppend();
    letPass(Duration.ZERO);
    cleanUp(Policy.EXPIRE_ALL);
    assertThat(model.retained().stream().filter(version -> !model.tagged().contains(version)))
        .as("versions without a tag")
        .hasSizeLessThanOrEqualTo(1);
    assertThat(files())
        .as("the files present")
        .containsExactlyInAnyOrderElementsOf(world.reachable());
  }

  /** The files that the table does not know of. Meaningless once versions have expired. */
  Set<Location> neverCommitted() {
    Set<Location> files = new HashSet<>(files());
    files.removeAll(world.known());
    return files;
  }

  Set<Location> files() {
    return store
        .list(new Location(SCHEME, "bucket", ""))
        .map(ObjectInfo::location)
        .filter(file -> !file.name().endsWith(".claim"))
        .collect(toSet());
  }

  /** Has the format's own reader, or the nearest to it, read every version. */
  void judge() {
    File folder = org.assertj.core.util.Files.newTemporaryFolder();
    try {
      compare(world.judge(model.retained(), folder.toPath()));
      tally.count("versions read by the independent reader", model.retained().size());
    } finally {
      org.assertj.core.util.Files.delete(folder);
    }
  }

  @Override
  public void close() {
    running.forEach(run -> run.gate().allow(Integer.MAX_VALUE, false));
    world.close();
  }

  private void advanceClock(Duration time) {
    if (reader != null && !time.isZero() && reader.version() != world.versions().last()) {
      closeReader();
    }
    clock.advance(time);
  }

  private void check(Policy policy) {
    if (reader != null) {
      reader.read(store);
      tally.count(
          "reads of a replaced version", reader.version() < world.versions().last() ? 1 : 0);
    }
    tally.count("versions expired", model.observe(world.versions(), policy, clock.instant()));
    compare(world.read(model.retained()));
    tally.count("versions compared with the model", model.retained().size());
    clock.advance(Duration.ofSeconds(1));
  }

  private void compare(Map<Long, List<Row>> versions) {
    for (long version : model.retained()) {
      // An assertion object for each of these would cost more than the comparison.
      if (!model.at(version).equals(versions.get(version))) {
        throw new AssertionError(
            "version %d has the rows %s instead of %s"
                .formatted(version, versions.get(version), model.at(version)));
      }
    }
  }

  private static void requireExplainedFailures(Run run) {
    for (Throwable failure : run.hasCrashed() ? List.<Throwable>of() : run.failures()) {
      boolean explained =
          failure instanceof CancellationException
              ? run.struck().stream().anyMatch(fault -> fault.effect() == Fault.Effect.CANCEL)
              : failure instanceof LaketenderException
                  && !failure.getMessage().contains("report this");
      if (!explained) {
        throw new AssertionError("a run failed without saying why", failure);
      }
    }
  }
}

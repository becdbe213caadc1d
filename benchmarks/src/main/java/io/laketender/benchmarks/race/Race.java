package io.laketender.benchmarks.race;

import static java.util.Objects.requireNonNull;

import io.laketender.benchmarks.race.Contender.Role;
import io.laketender.benchmarks.race.Contender.Runner;
import io.laketender.benchmarks.race.Contender.Sample;
import io.laketender.benchmarks.race.Outcome.Score;
import io.laketender.benchmarks.race.Suite.Contents;
import io.laketender.benchmarks.race.Suite.Read;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One workload, run by all contenders in turn, so that a busy moment of the machine hits them
 * alike. The first round's outputs are the ones that are checked and read.
 */
public final class Race {
  private static final int FEWEST_RUNS = 3;
  private static final int MOST_WARM_UPS = 3;
  private static final double WARM_UP_MILLISECONDS = 5_000;

  /** Long runs vary less than short ones, so fewer of them will do. */
  private static final double ENOUGH_MILLISECONDS = 20_000;

  private final Suite suite;
  private final Workload workload;
  private final WorkDirectory work;
  private final Consumer<String> log;

  public Race(Suite suite, Workload workload, WorkDirectory work, Consumer<String> log) {
    this.suite = suite;
    this.workload = workload;
    this.work = work;
    this.log = log;
  }

  /** How much to measure: the table's files, the most timed runs, and the reads of each output. */
  public record Effort(int files, int runs, int reads) {}

  /** Has the input written and read, unless that was done before. */
  public Path prepare(int files) throws IOException {
    Path input = work.input(suite, workload, files);
    work.contents(suite, input);
    return input;
  }

  public Outcome run(RaceKind kind, Effort effort) throws IOException {
    Path input = prepare(effort.files());
    Contents expected = work.contents(suite, input);
    List<Lane> lanes = new ArrayList<>();
    try {
      Trees.read(input);
      for (Contender contender : suite.contenders(kind, workload)) {
        lanes.add(new Lane(contender, input, expected));
      }
      Map<Role, Path> outputs = new EnumMap<>(Role.class);
      for (Lane lane : lanes) {
        outputs.put(lane.contender.role(), lane.firstRun(kind));
      }
      Map<String, Double> readRatios = compareReads(outputs, effort.reads());
      work.removeClones();
      for (Lane lane : kind.isWarm() ? lanes : List.<Lane>of()) {
        lane.warmUp();
      }
      runRounds(new ArrayList<>(lanes), effort.runs());
      return new Outcome(
          suite.name(), workload, lanes.stream().map(Lane::score).toList(), readRatios);
    } finally {
      for (Lane lane : lanes) {
        lane.runner.close();
      }
      work.removeClones();
    }
  }

  private void runRounds(List<Lane> lanes, int mostRuns) throws IOException {
    Random random = new Random(0);
    while (!hasRunEnough(lanes, mostRuns)) {
      // How fast a large file is written depends on the memory that the run before it freed.
      Collections.shuffle(lanes, random);
      for (Lane lane : lanes) {
        lane.furtherRun();
      }
    }
  }

  private static boolean hasRunEnough(List<Lane> lanes, int mostRuns) {
    int runs = lanes.get(0).milliseconds.size();
    double spent = lanes.stream().flatMap(it -> it.milliseconds.stream()).reduce(0.0, Double::sum);
    return runs >= mostRuns || (runs == FEWEST_RUNS && spent > ENOUGH_MILLISECONDS);
  }

  private Map<String, Double> compareReads(Map<Role, Path> outputs, int reads) throws IOException {
    Path ours = outputs.get(Role.MEASURED);
    Path reference = outputs.get(Role.REFERENCE_PEER);
    Map<String, Double> ratios = new LinkedHashMap<>();
    if (ours == null || reference == null || reads == 0 || workload.prunes()) {
      return ratios;
    }
    Trees.flush(ours);
    Trees.flush(reference);
    for (Read read : suite.reads()) {
      List<Double> ourCosts = new ArrayList<>();
      List<Double> referenceCosts = new ArrayList<>();
      for (int turn = 0; turn < reads; turn++) {
        ourCosts.add(read.cost().of(ours));
        referenceCosts.add(read.cost().of(reference));
      }
      ratios.put(read.name(), Outcome.median(ourCosts) / Outcome.median(referenceCosts));
    }
    return ratios;
  }

  /** One contender's runs. */
  private final class Lane {
    private final Contender contender;
    private final Path input;
    private final Contents expected;
    private final Runner runner;
    private final List<Double> milliseconds = new ArrayList<>();
    private final Map<String, Double> traffic = new LinkedHashMap<>();
    private OptionalLong peakBytes = OptionalLong.empty();
    private double firstMilliseconds;
    private @Nullable Contents output;

    Lane(Contender contender, Path input, Contents expected) throws IOException {
      this.contender = contender;
      this.input = input;
      this.expected = expected;
      this.runner = contender.starter().start();
    }

    /** Returns the output. In a warm race this run is the warm-up, and its time does not count. */
    Path firstRun(RaceKind kind) throws IOException {
      Path clone = freshClone();
      Map<String, Double> before = suite.traffic();
      Sample sample = run(clone);
      suite.traffic().forEach((it, total) -> traffic.put(it, total - before.getOrDefault(it, 0.0)));
      peakBytes = sample.peakBytes();
      firstMilliseconds = sample.milliseconds();
      if (!kind.isWarm()) {
        milliseconds.add(sample.milliseconds());
      }
      output = checked(suite.contents(clone));
      return clone;
    }

    /** One short run does not get a JVM's code compiled. */
    void warmUp() throws IOException {
      for (int run = 1;
          run < MOST_WARM_UPS && run * firstMilliseconds < WARM_UP_MILLISECONDS;
          run++) {
        furtherRun();
      }
      milliseconds.clear();
    }

    void furtherRun() throws IOException {
      Path clone = freshClone();
      milliseconds.add(run(clone).milliseconds());
      Trees.delete(clone);
    }

    Score score() {
      return new Score(
          contender, List.copyOf(milliseconds), peakBytes, traffic, requireNonNull(output));
    }

    private Path freshClone() throws IOException {
      Path clone = work.freshClone(input, workload, contender.name().replace(' ', '-'));
      work.touchFreeMemory(2 * expected.bytes());
      return clone;
    }

    private Sample run(Path clone) throws IOException {
      try {
        Sample sample = runner.run(clone);
        log.accept("%s: %,.0f ms".formatted(this, sample.milliseconds()));
        return sample;
      } catch (IOException e) {
        throw new IOException(this + " failed: " + e.getMessage(), e);
      }
    }

    private Contents checked(Contents actual) throws IOException {
      if (!actual.hasSameRowsAs(expected)) {
        throw new IOException(
            "%s changed the rows: %s became %s".formatted(this, expected, actual));
      }
      if (!isDone(actual)) {
        throw new IOException("%s left the job undone: %s".formatted(this, actual));
      }
      return actual;
    }

    private boolean isDone(Contents actual) {
      if (workload.prunes()) {
        return actual.versions() == 1;
      }
      return actual.waitingRows() == 0
          && (expected.files() == 0 || actual.files() < expected.files());
    }

    @Override
    public String toString() {
      return suite.name() + ", " + workload + ", " + contender.name();
    }
  }
}

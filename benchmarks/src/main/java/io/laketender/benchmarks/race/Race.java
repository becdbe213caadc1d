package io.laketender.benchmarks.race;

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
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.function.Consumer;

/**
 * One workload, run by all contenders in turn, so that a busy moment of the machine hits them
 * alike. The warm-up round's outputs are the ones that are checked and read.
 */
public final class Race {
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

  /** How much to measure: the table's files, the timed runs, and the reads of each output. */
  public record Effort(int files, int runs, int reads) {}

  public Outcome run(List<Contender> contenders, Effort effort) throws IOException {
    Path input = work.input(suite, workload, effort.files());
    Contents expected = suite.contents(input);
    List<Lane> lanes = new ArrayList<>();
    try {
      for (Contender contender : contenders) {
        lanes.add(new Lane(contender, input));
      }
      Map<String, Double> readRatios = compareReads(warmUp(lanes, expected), effort.reads());
      work.removeClones();
      List<Lane> order = new ArrayList<>(lanes);
      Random random = new Random(0);
      for (int run = 0; run < effort.runs(); run++) {
        // How fast a large file is written depends on the memory that the run before it freed.
        Collections.shuffle(order, random);
        for (Lane lane : order) {
          lane.timedRun(expected);
        }
      }
      return new Outcome(workload, expected, lanes.stream().map(Lane::score).toList(), readRatios);
    } finally {
      for (Lane lane : lanes) {
        lane.runner.close();
      }
      work.removeClones();
    }
  }

  /** Returns the outputs that are kept to be read. */
  private Map<Role, Path> warmUp(List<Lane> lanes, Contents expected) throws IOException {
    Map<Role, Path> kept = new EnumMap<>(Role.class);
    for (Lane lane : lanes) {
      Path output = lane.warmUp(expected);
      Role role = lane.contender.role();
      if (!workload.prunes() && (role == Role.MEASURED || role == Role.REFERENCE_PEER)) {
        Trees.flush(output);
        kept.put(role, output);
      } else {
        Trees.delete(output);
      }
    }
    return kept;
  }

  private Map<String, Double> compareReads(Map<Role, Path> outputs, int reads) throws IOException {
    Path ours = outputs.get(Role.MEASURED);
    Path reference = outputs.get(Role.REFERENCE_PEER);
    Map<String, Double> ratios = new LinkedHashMap<>();
    if (ours == null || reference == null || reads == 0) {
      return ratios;
    }
    for (Read read : suite.reads()) {
      List<Double> ourTimes = new ArrayList<>();
      List<Double> referenceTimes = new ArrayList<>();
      for (int turn = 0; turn < reads; turn++) {
        ourTimes.add(read.job().time(ours));
        referenceTimes.add(read.job().time(reference));
      }
      ratios.put(read.name(), Outcome.median(ourTimes) / Outcome.median(referenceTimes));
    }
    return ratios;
  }

  /** One contender's runs. */
  private final class Lane {
    private final Contender contender;
    private final Path input;
    private final Runner runner;
    private final List<Double> milliseconds = new ArrayList<>();
    private OptionalLong peakBytes = OptionalLong.empty();
    private Optional<Contents> output = Optional.empty();

    Lane(Contender contender, Path input) throws IOException {
      this.contender = contender;
      this.input = input;
      this.runner = contender.starter().start();
    }

    Path warmUp(Contents expected) throws IOException {
      Path clone = work.freshClone(input, workload, contender.name());
      peakBytes = run(clone, "warm-up").peakBytes();
      if (contender.role() != Role.LIMIT) {
        output = Optional.of(checked(suite.contents(clone), expected));
      }
      return clone;
    }

    void timedRun(Contents expected) throws IOException {
      Path clone = work.freshClone(input, workload, contender.name());
      work.touchFreeMemory(2 * expected.bytes());
      milliseconds.add(run(clone, "run " + (milliseconds.size() + 1)).milliseconds());
      Trees.delete(clone);
    }

    Score score() {
      return new Score(contender, List.copyOf(milliseconds), peakBytes, output);
    }

    private Sample run(Path clone, String label) throws IOException {
      try {
        Sample sample = runner.run(clone);
        log.accept("%s, %s: %,.0f ms".formatted(this, label, sample.milliseconds()));
        return sample;
      } catch (IOException e) {
        throw new IOException(this + " failed: " + e.getMessage(), e);
      }
    }

    private Contents checked(Contents actual, Contents expected) throws IOException {
      if (!actual.hasSameRowsAs(expected)) {
        throw new IOException(
            "%s changed the rows: %s became %s".formatted(this, expected, actual));
      }
      boolean done = workload.prunes() ? actual.versions() == 1 : actual.files() < expected.files();
      if (!done) {
        throw new IOException("%s left the job undone: %s".formatted(this, actual));
      }
      return actual;
    }

    @Override
    public String toString() {
      return suite.name() + ", " + workload + ", " + contender.name();
    }
  }
}

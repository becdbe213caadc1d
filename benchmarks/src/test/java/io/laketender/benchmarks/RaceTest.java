package io.laketender.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.benchmarks.race.Contender;
import io.laketender.benchmarks.race.Contender.Role;
import io.laketender.benchmarks.race.Contender.Runner;
import io.laketender.benchmarks.race.Contender.Sample;
import io.laketender.benchmarks.race.Job;
import io.laketender.benchmarks.race.Outcome;
import io.laketender.benchmarks.race.Race;
import io.laketender.benchmarks.race.RaceKind;
import io.laketender.benchmarks.race.Suite;
import io.laketender.benchmarks.race.Suite.Contents;
import io.laketender.benchmarks.race.WorkDirectory;
import io.laketender.benchmarks.race.Workload;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.PrimitiveIterator;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The method, on a format whose rows are the letters in a directory's files. */
class RaceTest {
  @TempDir Path work;

  @Test
  void theRatioIsOfMediansWithoutTheWarmUpAgainstTheFastestPeer() throws IOException {
    Outcome outcome =
        race(
            RaceKind.LIBRARY,
            contender("ours", Role.MEASURED, mergeInto("ab"), 900, 800, 700, 10, 70, 20, 15, 30),
            contender(
                "slow", Role.REFERENCE_PEER, mergeInto("ab  "), 5_000, 300, 300, 300, 300, 300),
            contender("fast", Role.PEER, mergeInto("ab"), 1, 1, 1, 100, 100, 100, 100, 100));

    assertThat(Report.markdown("Letters", List.of(outcome)))
        .contains("| letters trickle | fast | **5.0×** | 0.02 / 0.10 | ? / ? | 0.50× |");
  }

  @Test
  void aCommandsFirstRunCountsAndThreeLongRunsAreEnough() throws IOException {
    Outcome outcome =
        race(
            RaceKind.COMMAND,
            contender("ours", Role.MEASURED, mergeInto("ab"), 3_000, 1_000, 2_000),
            contender("peer", Role.REFERENCE_PEER, mergeInto("ab"), 9_000, 8_000, 7_000));

    assertThat(outcome.ratio()).isEqualTo(4);
  }

  @Test
  void aContenderThatChangesRowsFailsTheRace() {
    assertThatThrownBy(
            () -> race(RaceKind.COMMAND, contender("ours", Role.MEASURED, mergeInto("ax"), 1)))
        .hasMessageContaining("ours changed the rows");
  }

  @Test
  void aContenderThatDoesNothingFailsTheRace() {
    assertThatThrownBy(
            () -> race(RaceKind.COMMAND, contender("ours", Role.MEASURED, directory -> {}, 1)))
        .hasMessageContaining("ours left the job undone");
  }

  private Outcome race(RaceKind kind, Contender... contenders) throws IOException {
    return new Race(
            new Letters(List.of(contenders)),
            Workload.TRICKLE,
            new WorkDirectory(work, line -> {}),
            line -> {})
        .run(kind, new Race.Effort(2, 5, 0));
  }

  private static Job mergeInto(String text) {
    return directory -> {
      Files.delete(directory.resolve("a"));
      Files.delete(directory.resolve("b"));
      Files.writeString(directory.resolve("merged"), text);
    };
  }

  private static Contender contender(String name, Role role, Job job, double... milliseconds) {
    PrimitiveIterator.OfDouble times = DoubleStream.of(milliseconds).iterator();
    Runner runner =
        new Runner() {
          @Override
          public Sample run(Path directory) throws IOException {
            job.run(directory);
            return new Sample(times.nextDouble(), OptionalLong.empty());
          }

          @Override
          public void close() {}
        };
    return new Contender(name, role, () -> runner);
  }

  private record Letters(List<Contender> contenders) implements Suite {
    @Override
    public String name() {
      return "letters";
    }

    @Override
    public boolean has(Workload workload) {
      return true;
    }

    @Override
    public void write(Workload workload, int files, Path directory) throws IOException {
      Files.writeString(directory.resolve("a"), "a");
      Files.writeString(directory.resolve("b"), "b");
    }

    @Override
    public List<Contender> contenders(RaceKind kind, Workload workload) {
      return contenders;
    }

    @Override
    public Contents contents(Path directory) throws IOException {
      File[] files = directory.toFile().listFiles();
      StringBuilder stored = new StringBuilder();
      for (File file : files) {
        stored.append(Files.readString(file.toPath()));
      }
      String rows = stored.toString().replace(" ", "");
      return new Contents(rows.length(), rows.chars().sum(), files.length, stored.length(), 1, 0);
    }

    @Override
    public List<Read> reads() {
      return List.of();
    }
  }
}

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
import io.laketender.benchmarks.race.Suite;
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
            contender("ours", Role.MEASURED, mergeInto("ab"), 900, 10, 70, 20),
            contender("slow", Role.REFERENCE_PEER, mergeInto("ab  "), 1, 300, 300, 300),
            contender("fast", Role.PEER, mergeInto("ab"), 1, 100, 100, 100));

    assertThat(new Report(List.of(outcome)).markdown("Letters"))
        .contains("| trickle | **5.0×** | 20 | 300 | 100 |", "| trickle | 0.50× |");
    Chart chart = new Chart();
    chart.add("Letters", List.of(outcome));
    assertThat(chart.svg()).contains(">trickle<", ">5.0×<", "width=\"430.0\"", "M236.0 ");
  }

  @Test
  void aContenderThatChangesRowsFailsTheRace() {
    assertThatThrownBy(() -> race(contender("ours", Role.MEASURED, mergeInto("ax"), 1)))
        .hasMessageContaining("ours changed the rows");
  }

  @Test
  void aContenderThatDoesNothingFailsTheRace() {
    assertThatThrownBy(() -> race(contender("ours", Role.MEASURED, directory -> {}, 1)))
        .hasMessageContaining("ours left the job undone");
  }

  private Outcome race(Contender... contenders) throws IOException {
    return new Race(
            new Letters(), Workload.TRICKLE, new WorkDirectory(work, line -> {}), line -> {})
        .run(List.of(contenders), new Race.Effort(2, 3, 0));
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

  private static final class Letters implements Suite {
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
    public List<Contender> contenders(Workload workload) {
      return List.of();
    }

    @Override
    public Contents contents(Path directory) throws IOException {
      File[] files = directory.toFile().listFiles();
      StringBuilder stored = new StringBuilder();
      for (File file : files) {
        stored.append(Files.readString(file.toPath()));
      }
      String rows = stored.toString().replace(" ", "");
      return new Contents(rows.length(), rows.chars().sum(), files.length, stored.length(), 1);
    }

    @Override
    public List<Read> reads() {
      return List.of();
    }
  }
}

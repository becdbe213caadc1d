package io.laketender.benchmarks;

import io.laketender.benchmarks.ducklake.DuckLakeSuite;
import io.laketender.benchmarks.lance.Amplification;
import io.laketender.benchmarks.lance.LanceStorage;
import io.laketender.benchmarks.lance.LanceSuite;
import io.laketender.benchmarks.race.LaketenderContenders;
import io.laketender.benchmarks.race.Outcome;
import io.laketender.benchmarks.race.Race;
import io.laketender.benchmarks.race.RaceKind;
import io.laketender.benchmarks.race.Sortable;
import io.laketender.benchmarks.race.Suite;
import io.laketender.benchmarks.race.WorkDirectory;
import io.laketender.benchmarks.race.Workload;
import io.laketender.benchmarks.s3.MinioBucket;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The benchmark command. */
@Command(
    name = "benchmarks/run",
    description = "Races Laketender against each format's own maintenance; prints Markdown tables.",
    mixinStandardHelpOptions = true,
    sortOptions = false,
    usageHelpAutoWidth = true)
public final class Benchmarks implements Callable<Integer> {
  private final PrintWriter out = utf8(System.out);
  private final PrintWriter err = utf8(System.err);
  private boolean failed;

  @Option(
      names = "--races",
      split = ",",
      paramLabel = "NAME",
      description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
  private List<RaceKind> races = List.of(RaceKind.values());

  @Option(
      names = "--formats",
      split = ",",
      paramLabel = "NAME",
      description = "Any of lance, ducklake. Default: both.")
  private List<Format> formats = List.of(Format.values());

  @Option(
      names = "--workloads",
      split = ",",
      paramLabel = "NAME",
      description = "Any of ${COMPLETION-CANDIDATES}. Default: those of each race.")
  private List<Workload> workloads = List.of();

  @Option(
      names = "--file-version",
      paramLabel = "VERSION",
      description = "Of the Lance inputs. Default: 2.1.")
  private String fileVersion = "2.1";

  @Option(names = "--runs", paramLabel = "N", description = "The most timed runs. Default: 5.")
  private int runs = 5;

  @Option(
      names = "--reads",
      paramLabel = "N",
      description = "Timed reads of each kind on the commands' outputs; 0 for none. Default: 5.")
  private int reads = 5;

  @Option(names = "--scale", description = "Multiplies the number of files. Default: 1.")
  private double scale = 1;

  @Option(
      names = "--work-dir",
      paramLabel = "DIR",
      description = "Holds the inputs between runs. Default: benchmarks/target/work.")
  private Path workDirectory = home().resolve("benchmarks/target/work");

  @Option(
      names = "--lancedb",
      paramLabel = "DIR",
      description = "Where LanceDB's node_modules are or go. Default: in the work directory.")
  private @Nullable Path lanceDbHome;

  @Option(names = "--minio", paramLabel = "PROGRAM", description = "The server. Default: minio.")
  private String minio = "minio";

  @Option(names = "--launcher", paramLabel = "FILE", description = "Default: bin/laketender.")
  private Path launcher = home().resolve("bin/laketender");

  @ArgGroup(heading = "In place of the races:%n")
  private Study study = new Study();

  private static final class Study {
    @Option(names = "--prepare", description = "Only write the races' inputs.")
    private boolean prepare;

    @Option(names = "--growth", description = "Time and memory at ten times the files.")
    private boolean growth;

    @Option(names = "--amplification", description = "Bytes written over many small appends.")
    private boolean amplification;

    @Option(names = "--sorting", description = "A sort that spills, and a query before and after.")
    private boolean sorting;

    @Option(names = "--idle", description = "A poll of many tables that need no work.")
    private boolean idle;
  }

  private enum Format {
    LANCE,
    DUCKLAKE
  }

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Benchmarks())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .execute(arguments));
  }

  @Override
  public Integer call() throws IOException {
    if (runs < 1 || reads < 0 || scale <= 0) {
      throw new ParameterException(
          new CommandLine(this), "--runs and --scale must be above 0, and --reads at least 0");
    }
    if (study.growth) {
      printForEachFormat(
          "", suite -> new Growth(suite, work(), scale, runs).markdown(chosen(RaceKind.LIBRARY)));
    } else if (study.sorting) {
      printForEachFormat(
          Sorting.HEADER,
          suite ->
              suite instanceof Sortable sortable
                  ? new Sorting(work(), scale, runs).row(suite, sortable)
                  : "");
    } else if (study.idle) {
      printForEachFormat(IdlePolls.HEADER, new IdlePolls(work(), scale, runs)::row);
    } else if (study.amplification) {
      out.println(new Amplification(lance(new LanceStorage.Local()), work(), scale).markdown());
    } else {
      for (RaceKind kind : races) {
        out.println(Report.markdown(kind.title(), kind == RaceKind.S3 ? raceOnS3() : race(kind)));
      }
    }
    return failed ? 1 : 0;
  }

  private interface Measurement {
    String markdown(Suite suite) throws IOException;
  }

  private void printForEachFormat(String header, Measurement measurement) throws IOException {
    StringBuilder text = new StringBuilder(header);
    for (Format format : formats) {
      try (Suite suite = localSuite(format)) {
        text.append(measurement.markdown(suite));
      }
    }
    out.println(text);
  }

  private List<Outcome> race(RaceKind kind) throws IOException {
    List<Outcome> outcomes = new ArrayList<>();
    for (Format format : formats) {
      try (Suite suite = localSuite(format)) {
        // The library writes the same files as the command.
        outcomes.addAll(race(kind, suite, work(), kind.isWarm() ? 0 : reads));
      }
    }
    return outcomes;
  }

  private List<Outcome> raceOnS3() throws IOException {
    if (!formats.contains(Format.LANCE)) {
      return List.of();
    }
    try (MinioBucket bucket = new MinioBucket(minio, workDirectory.resolve("minio"))) {
      WorkDirectory work = new WorkDirectory(bucket.directory(), err::println);
      // A count of requests needs no repeating.
      return race(RaceKind.S3, lance(new LanceStorage.OnS3(bucket)), work, Math.min(reads, 1));
    }
  }

  /** A workload that fails does not cost the figures of the others. */
  private List<Outcome> race(RaceKind kind, Suite suite, WorkDirectory work, int readCount) {
    List<Outcome> outcomes = new ArrayList<>();
    for (Workload workload : chosen(kind).stream().filter(suite::has).toList()) {
      Race race = new Race(suite, workload, work, err::println);
      try {
        if (study.prepare) {
          race.prepare(workload.files(scale));
        } else {
          outcomes.add(race.run(kind, new Race.Effort(workload.files(scale), runs, readCount)));
        }
      } catch (IOException | RuntimeException e) {
        err.printf("error: %s, %s: %s%n", suite.name(), workload, e);
        failed = true;
      }
    }
    return outcomes;
  }

  private List<Workload> chosen(RaceKind kind) {
    return workloads.isEmpty()
        ? Stream.of(Workload.values()).filter(kind::usuallyRuns).toList()
        : workloads;
  }

  private WorkDirectory work() {
    return new WorkDirectory(workDirectory, err::println);
  }

  private Suite localSuite(Format format) {
    return switch (format) {
      case LANCE -> lance(new LanceStorage.Local());
      case DUCKLAKE -> DuckLakeSuite.orStandIn(new LaketenderContenders(launcher));
    };
  }

  private LanceSuite lance(LanceStorage storage) {
    Path lanceDb = lanceDbHome == null ? workDirectory.resolve("lancedb") : lanceDbHome;
    return new LanceSuite(
        fileVersion, storage, new LaketenderContenders(launcher), lanceDb.toAbsolutePath());
  }

  /** The checkout, which the start script names. */
  private static Path home() {
    return Path.of(System.getProperty("laketender.home", "")).toAbsolutePath();
  }

  private static PrintWriter utf8(OutputStream stream) {
    return new PrintWriter(new OutputStreamWriter(stream, StandardCharsets.UTF_8), true);
  }
}

package io.laketender.benchmarks;

import io.laketender.benchmarks.ducklake.DuckLakeSuite;
import io.laketender.benchmarks.kernels.LanceKernels;
import io.laketender.benchmarks.lance.Amplification;
import io.laketender.benchmarks.lance.LanceSuite;
import io.laketender.benchmarks.lance.S3Traffic;
import io.laketender.benchmarks.race.Contender;
import io.laketender.benchmarks.race.LaketenderContenders;
import io.laketender.benchmarks.race.Outcome;
import io.laketender.benchmarks.race.Race;
import io.laketender.benchmarks.race.Suite;
import io.laketender.benchmarks.race.WorkDirectory;
import io.laketender.benchmarks.race.Workload;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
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
      description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
  private List<Workload> workloads = List.of(Workload.values());

  @Option(
      names = "--file-versions",
      split = ",",
      paramLabel = "VERSION",
      description = "Lance file versions. Default: 2.1,2.2.")
  private List<String> fileVersions = List.of("2.1", "2.2");

  @Option(
      names = "--contenders",
      split = ",",
      paramLabel = "NAME",
      description =
          "Any of laketender, durable, command, lance-core, binary-copy, lancedb, stand-in, limit,"
              + " limit-fsync. Default: all.")
  private List<String> contenders = List.of();

  @Option(names = "--runs", paramLabel = "N", description = "Timed runs. Default: 5.")
  private int runs = 5;

  @Option(
      names = "--reads",
      paramLabel = "N",
      description = "Timed reads of each kind on each output; 0 for none. Default: 7.")
  private int reads = 7;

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

  @Option(names = "--chart", paramLabel = "FILE", description = "Also draw the ratios, as SVG.")
  private @Nullable Path chartFile;

  @ArgGroup(heading = "In place of the races:%n")
  private Study study = new Study();

  private static final class Study {
    @Option(names = "--s3", description = "Requests and bytes of vectors and trickle on S3Proxy.")
    private boolean s3;

    @Option(names = "--growth", description = "Time and memory at ten times the files.")
    private boolean growth;

    @Option(names = "--amplification", description = "Bytes written over many small appends.")
    private boolean amplification;

    @Option(names = "--kernels", description = "The codecs' loops, by JMH.")
    private boolean kernels;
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
  public Integer call() throws IOException, RunnerException {
    List<Suite> suites = suites();
    checkUsage(suites);
    if (study.kernels) {
      new Runner(new OptionsBuilder().include(LanceKernels.class.getPackageName()).build()).run();
    } else if (study.s3 || study.growth || study.amplification) {
      for (Suite suite : suites) {
        out.print(study(suite));
        out.flush();
      }
    } else {
      return race(suites);
    }
    return 0;
  }

  private String study(Suite suite) throws IOException {
    if (study.growth) {
      return new Growth(suite, work(), scale, runs).markdown(workloads);
    }
    if (!(suite instanceof LanceSuite lance)) {
      return "";
    }
    return study.s3
        ? new S3Traffic(lance, work(), scale).measure(workloads, runs)
        : new Amplification(lance, work(), scale).markdown();
  }

  private WorkDirectory work() {
    return new WorkDirectory(workDirectory, err::println);
  }

  private int race(List<Suite> suites) throws IOException {
    out.printf(
        "Median of %d runs after a warm-up, scale %s, %d threads, %d cores, Java %s.%n",
        runs,
        scale,
        Contender.THREADS,
        Runtime.getRuntime().availableProcessors(),
        Runtime.version().feature());
    int failures = 0;
    Chart chart = new Chart();
    for (Suite suite : suites) {
      failures += raceAndReport(suite, chart);
    }
    if (chartFile != null) {
      Files.writeString(chartFile, chart.svg());
    }
    return failures == 0 ? 0 : 1;
  }

  /** Returns the number of races that failed; one does not cost the figures of the others. */
  private int raceAndReport(Suite suite, Chart chart) {
    List<Workload> chosen = workloads.stream().filter(suite::has).toList();
    List<Outcome> outcomes = new ArrayList<>();
    for (Workload workload : chosen) {
      Race.Effort effort = new Race.Effort(workload.files(scale), runs, reads);
      try {
        outcomes.add(
            new Race(suite, workload, work(), err::println).run(entrants(suite, workload), effort));
      } catch (IOException e) {
        err.println("error: " + e.getMessage());
      }
    }
    out.printf("%n%s", new Report(outcomes).markdown(suite.name()));
    chart.add(suite.name(), outcomes);
    return chosen.size() - outcomes.size();
  }

  private List<Suite> suites() {
    LaketenderContenders laketender = new LaketenderContenders(home().resolve("bin/laketender"));
    Path lanceDb = lanceDbHome == null ? workDirectory.resolve("lancedb") : lanceDbHome;
    List<Suite> suites = new ArrayList<>();
    if (formats.contains(Format.LANCE)) {
      fileVersions.forEach(
          it -> suites.add(new LanceSuite(it, laketender, lanceDb.toAbsolutePath())));
    }
    if (formats.contains(Format.DUCKLAKE)) {
      suites.add(new DuckLakeSuite(laketender));
    }
    return suites;
  }

  private List<Contender> entrants(Suite suite, Workload workload) {
    return suite.contenders(workload).stream()
        .filter(contender -> contenders.isEmpty() || contenders.contains(contender.name()))
        .toList();
  }

  private void checkUsage(List<Suite> suites) {
    Set<String> known = new TreeSet<>();
    suites.forEach(suite -> suite.contenders(Workload.TRICKLE).forEach(it -> known.add(it.name())));
    if (!known.containsAll(contenders)) {
      throw new ParameterException(new CommandLine(this), "--contenders takes any of " + known);
    }
    if (runs < 1 || reads < 0 || scale <= 0) {
      throw new ParameterException(
          new CommandLine(this), "--runs and --scale must be above 0, and --reads at least 0");
    }
  }

  /** The checkout, which the start script names. */
  private static Path home() {
    return Path.of(System.getProperty("laketender.home", "")).toAbsolutePath();
  }

  private static PrintWriter utf8(OutputStream stream) {
    return new PrintWriter(new OutputStreamWriter(stream, StandardCharsets.UTF_8), true);
  }
}

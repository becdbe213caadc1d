package io.laketender.benchmarks;

import io.laketender.benchmarks.lance.AssembledTables;
import io.laketender.benchmarks.lance.LanceSuite;
import io.laketender.benchmarks.race.Contender;
import io.laketender.benchmarks.race.Contender.Role;
import io.laketender.benchmarks.race.Contender.Runner;
import io.laketender.benchmarks.race.Contender.Sample;
import io.laketender.benchmarks.race.Outcome;
import io.laketender.benchmarks.race.RaceKind;
import io.laketender.benchmarks.race.Suite;
import io.laketender.benchmarks.race.WorkDirectory;
import io.laketender.benchmarks.race.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** How Laketender's time and memory grow when a table has ten times the files. */
record Growth(Suite suite, WorkDirectory work, double scale, int runs) {
  private static final int FACTOR = 10;
  private static final int PLANNED_FRAGMENTS = 100_000;
  private static final int PRUNED_VERSIONS = 10_000;
  private static final double MEBIBYTE = 1 << 20;

  private interface Inputs {
    Path ofSize(int size) throws IOException;
  }

  private interface Assembly {
    void write(AssembledTables tables, int size, Path directory) throws IOException;
  }

  private record Cost(double milliseconds, double mebibytes) {}

  String markdown(List<Workload> workloads) throws IOException {
    StringBuilder table = new StringBuilder("\n### " + suite.name() + "\n\n");
    table.append("| Job | Size | ms | At 10× | Growth | MiB | At 10× | Growth |\n");
    table.append("|---|--:|--:|--:|--:|--:|--:|--:|\n");
    for (Workload workload : workloads) {
      if (suite.has(workload) && !workload.hasIndex()) {
        table.append(workload.prunes() ? historyRows() : compactionRow(workload));
      }
    }
    return table.toString();
  }

  private String compactionRow(Workload workload) throws IOException {
    Inputs inputs =
        suite instanceof LanceSuite
            ? assembled(workload, "repeated", AssembledTables::writeFragments)
            : files -> work.input(suite, workload, files);
    return row(workload + ", files", workload.files(scale), inputs, laketender(workload));
  }

  /** A trickle's manifests grow with the square of its commits, so other tables stand in for it. */
  private String historyRows() throws IOException {
    if (!(suite instanceof LanceSuite lance)) {
      return "";
    }
    return row(
            "planning, fragments",
            (int) (PLANNED_FRAGMENTS * scale),
            assembled(Workload.TRICKLE, "listed", AssembledTables::writeListedFragments),
            lance.planner())
        + row(
            "pruning, versions",
            (int) (PRUNED_VERSIONS * scale),
            assembled(Workload.TRICKLE, "versions", AssembledTables::writeVersions),
            laketender(Workload.HISTORY));
  }

  private Inputs assembled(Workload model, String kind, Assembly assembly) throws IOException {
    AssembledTables tables = new AssembledTables(work.input(suite, model, model.files(scale)));
    return size ->
        work.input(
            "%s-%s-%s-%d".formatted(suite.inputName(), model, kind, size),
            directory -> assembly.write(tables, size, directory));
  }

  private Contender laketender(Workload workload) {
    return suite.contenders(RaceKind.LIBRARY, workload).stream()
        .filter(contender -> contender.role() == Role.MEASURED)
        .findFirst()
        .orElseThrow();
  }

  private String row(String job, int size, Inputs inputs, Contender contender) throws IOException {
    Cost small = cost(inputs.ofSize(size), contender);
    Cost large = cost(inputs.ofSize(FACTOR * size), contender);
    return String.format(
        Locale.ROOT,
        "| %s | %,d | %,.0f | %,.0f | %.1f× | %,.0f | %,.0f | %.2f× |%n",
        job,
        size,
        small.milliseconds(),
        large.milliseconds(),
        large.milliseconds() / small.milliseconds(),
        small.mebibytes(),
        large.mebibytes(),
        large.mebibytes() / small.mebibytes());
  }

  private Cost cost(Path input, Contender contender) throws IOException {
    try (Runner runner = contender.starter().start()) {
      Sample warmUp = runner.run(work.linkedClone(input, contender.name()));
      List<Double> times = new ArrayList<>();
      while (times.size() < runs) {
        times.add(runner.run(work.linkedClone(input, contender.name())).milliseconds());
      }
      return new Cost(Outcome.median(times), warmUp.peakBytes().orElse(0) / MEBIBYTE);
    } finally {
      work.removeClones();
    }
  }
}

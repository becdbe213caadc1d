package io.laketender.benchmarks;

import io.laketender.benchmarks.race.Contender;
import io.laketender.benchmarks.race.Job;
import io.laketender.benchmarks.race.Outcome;
import io.laketender.benchmarks.race.Sortable;
import io.laketender.benchmarks.race.Suite;
import io.laketender.benchmarks.race.WorkDirectory;
import io.laketender.benchmarks.race.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Sorts a table of five times the memory limit, and times a selective query before and after. The
 * command does the sorting, so that its memory is that of a whole process.
 */
record Sorting(WorkDirectory work, double scale, int runs) {
  private static final int TIMES_THE_LIMIT = 5;
  private static final double MEBIBYTE = 1 << 20;

  static final String HEADER =
      """

      ## Sorting

      | Table | MB | Limit, MB | Seconds | MiB | `COPY`: embedded / peer's | Query before, ms | After |
      |---|--:|--:|--:|--:|--:|--:|--:|
      """;

  String row(Suite suite, Sortable sortable) throws IOException {
    Workload workload = sortable.workloadToSort();
    Path input = work.input(suite, workload, workload.files(scale));
    Suite.Contents before = work.contents(suite, input);
    long limit = before.bytes() / TIMES_THE_LIMIT;
    List<Double> ours = new ArrayList<>();
    Map<Job, List<Double>> plain = new LinkedHashMap<>();
    sortable.plainSorts(limit).forEach(job -> plain.put(job, new ArrayList<>()));
    Path sorted = input;
    long peakBytes = 0;
    try (Contender.Runner runner = sortable.sorter(limit).starter().start()) {
      for (int run = 0; run < runs; run++) {
        for (Map.Entry<Job, List<Double>> peer : plain.entrySet()) {
          peer.getValue().add(peer.getKey().time(onlyClone(input, workload, before)));
        }
        sorted = onlyClone(input, workload, before);
        Contender.Sample sample = runner.run(sorted);
        ours.add(sample.milliseconds());
        peakBytes = Math.max(peakBytes, sample.peakBytes().orElse(0));
      }
      if (!suite.contents(sorted).hasSameRowsAs(before)) {
        throw new IOException("sorting changed the rows of " + input);
      }
      return String.format(
          Locale.ROOT,
          "| %s %s | %,.0f | %,.0f | %.1f | %,.0f | %s | %,.0f | %,.0f |%n",
          suite.name(),
          workload,
          before.bytes() / 1e6,
          limit / 1e6,
          Outcome.median(ours) / 1000,
          peakBytes / MEBIBYTE,
          plain.values().stream()
              .map(times -> String.format(Locale.ROOT, "%.1f", Outcome.median(times) / 1000))
              .collect(Collectors.joining(" / ")),
          queryTime(sortable, input),
          queryTime(sortable, sorted));
    } finally {
      work.removeClones();
    }
  }

  private Path onlyClone(Path input, Workload workload, Suite.Contents contents)
      throws IOException {
    work.removeClones();
    Path clone = work.freshClone(input, workload, "sorted");
    work.touchFreeMemory(3 * contents.bytes());
    return clone;
  }

  private double queryTime(Sortable sortable, Path table) throws IOException {
    List<Double> times = new ArrayList<>();
    while (times.size() < runs) {
      times.add(sortable.timeQuery(table));
    }
    return Outcome.median(times);
  }
}

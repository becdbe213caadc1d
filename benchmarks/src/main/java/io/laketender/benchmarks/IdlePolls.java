package io.laketender.benchmarks;

import io.laketender.Laketender;
import io.laketender.Watcher;
import io.laketender.benchmarks.race.Job;
import io.laketender.benchmarks.race.Outcome;
import io.laketender.benchmarks.race.Suite;
import io.laketender.benchmarks.race.WorkDirectory;
import io.laketender.core.option.Options;
import io.laketender.core.report.WatchReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What a poll of {@code watch} costs when no table needs work. */
record IdlePolls(WorkDirectory work, double scale, int runs) {
  static final String HEADER =
      """

      ## An idle poll

      | Format | Tables | ms | At 10× | Growth |
      |---|--:|--:|--:|--:|
      """;

  private static final int TABLES = 100;
  private static final int FACTOR = 10;
  private static final int WARM_UPS = 5;
  private static final Path ANYWHERE = Path.of("");

  String row(Suite suite) throws IOException {
    int tables = (int) Math.max(1, TABLES * scale);
    try (Laketender tender = Laketender.builder().fsync(false).build()) {
      Job pollFew = idlePoll(tender, suite, tables);
      Job pollMany = idlePoll(tender, suite, FACTOR * tables);
      List<Double> few = new ArrayList<>();
      List<Double> many = new ArrayList<>();
      // In turn, so that the JVM is as warm for one as for the other.
      for (int run = 0; run < WARM_UPS + runs; run++) {
        few.add(pollFew.time(ANYWHERE));
        many.add(pollMany.time(ANYWHERE));
      }
      double small = Outcome.median(few.subList(WARM_UPS, few.size()));
      double large = Outcome.median(many.subList(WARM_UPS, many.size()));
      return String.format(
          Locale.ROOT,
          "| %s | %,d | %,.0f | %,.0f | %.1f× |%n",
          suite.name(),
          tables,
          small,
          large,
          large / small);
    } finally {
      work.removeClones();
    }
  }

  private Job idlePoll(Laketender tender, Suite suite, int tables) throws IOException {
    Path directory = Files.createDirectories(work.vacant("fleet-" + tables));
    Watcher watcher =
        tender.watcher(List.of(suite.writeTinyTables(tables, directory)), Options.none());
    // The first poll also cleans up, which the later ones do once a day.
    watcher.poll().requireSuccess();
    return unused -> requireIdle(watcher.poll(), tables);
  }

  private static void requireIdle(WatchReport report, int tables) throws IOException {
    long healthy =
        report.tables().stream()
            .filter(table -> table.state() == WatchReport.State.HEALTHY)
            .count();
    if (healthy != tables || !report.runs().isEmpty()) {
      throw new IOException(
          "the poll was not idle: %d of %d tables were healthy".formatted(healthy, tables));
    }
  }
}

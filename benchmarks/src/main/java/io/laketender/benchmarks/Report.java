package io.laketender.benchmarks;

import io.laketender.benchmarks.race.Contender.Role;
import io.laketender.benchmarks.race.Outcome;
import io.laketender.benchmarks.race.Outcome.Score;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One race's outcomes as a Markdown table. A pair of figures is Laketender's and the peer's. */
final class Report {
  private static final double MEBIBYTE = 1 << 20;
  private static final int TEXT_COLUMNS = 2;

  private Report() {}

  static String markdown(String title, List<Outcome> outcomes) {
    List<Map<String, String>> rows = outcomes.stream().map(Report::cells).toList();
    List<String> columns = rows.stream().flatMap(row -> row.keySet().stream()).distinct().toList();
    if (columns.isEmpty()) {
      return "";
    }
    StringBuilder table = new StringBuilder("\n## " + title + "\n\n");
    table.append(line(columns.stream())).append("|" + "---|".repeat(TEXT_COLUMNS));
    table.append("--:|".repeat(columns.size() - TEXT_COLUMNS)).append('\n');
    rows.forEach(row -> table.append(line(columns.stream().map(it -> row.getOrDefault(it, "")))));
    return table.toString();
  }

  private static Map<String, String> cells(Outcome outcome) {
    Score ours = outcome.scoreOf(Role.MEASURED);
    Map<String, String> cells = new LinkedHashMap<>();
    cells.put("Workload", outcome.format() + " " + outcome.workload());
    cells.put("Peer", outcome.fastestPeer().contender().name());
    cells.put("Ratio", "**" + times(outcome.ratio()) + "**");
    cells.put("Seconds", pair(outcome, score -> format("%.2f", score.median() / 1000)));
    cells.put("MiB", pair(outcome, Report::memory));
    for (String total : ours.traffic().keySet()) {
      cells.put(
          total, pair(outcome, score -> format("%,.0f", score.traffic().getOrDefault(total, 0.0))));
    }
    if (!outcome.workload().prunes()) {
      double standard = (double) outcome.scoreOf(Role.REFERENCE_PEER).output().bytes();
      cells.put("Bytes", times(ours.output().bytes() / standard));
    }
    outcome.readRatios().forEach((read, ratio) -> cells.put(read, times(ratio)));
    return cells;
  }

  private static String pair(Outcome outcome, Function<Score, String> figure) {
    return figure.apply(outcome.scoreOf(Role.MEASURED))
        + " / "
        + figure.apply(outcome.fastestPeer());
  }

  private static String memory(Score score) {
    return score.peakBytes().isPresent()
        ? format("%,.0f", score.peakBytes().getAsLong() / MEBIBYTE)
        : "?";
  }

  private static String times(double ratio) {
    return format(ratio < 2 ? "%.2f×" : "%.1f×", ratio);
  }

  private static String line(Stream<String> cells) {
    return cells.collect(Collectors.joining(" | ", "| ", " |\n"));
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static String format(String pattern, double value) {
    return String.format(Locale.ROOT, pattern, value);
  }
}

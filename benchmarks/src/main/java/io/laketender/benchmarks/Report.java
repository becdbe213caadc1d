package io.laketender.benchmarks;

import io.laketender.benchmarks.race.Contender.Role;
import io.laketender.benchmarks.race.Outcome;
import io.laketender.benchmarks.race.Outcome.Score;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** One suite's outcomes as Markdown tables: time, quality of the output, and memory. */
final class Report {
  private static final double MEBIBYTE = 1 << 20;

  private final List<Outcome> outcomes;

  Report(List<Outcome> outcomes) {
    this.outcomes = outcomes;
  }

  private record Column(String title, Function<Outcome, Optional<String>> cell) {}

  String markdown(String suiteName) {
    return "### %s\n".formatted(suiteName)
        + table("Milliseconds, and how many times as fast as the fastest peer:", timings())
        + table("Laketender's output against the re-encoding peer's (lower is better):", quality())
        + table("Peak resident memory of one run, in MiB:", perContender(Report::memory));
  }

  private List<Column> timings() {
    List<Column> columns = new ArrayList<>();
    columns.add(new Column("Ratio", Report::speedRatio));
    columns.addAll(perContender(score -> Optional.of(format("%,.0f", score.median()))));
    return columns;
  }

  private List<Column> quality() {
    List<Column> columns = new ArrayList<>();
    columns.add(new Column("bytes", Report::sizeRatio));
    outcomes.stream()
        .flatMap(outcome -> outcome.readRatios().keySet().stream())
        .distinct()
        .forEach(read -> columns.add(new Column(read, outcome -> readRatio(outcome, read))));
    return columns;
  }

  private List<Column> perContender(Function<Score, Optional<String>> cell) {
    return outcomes.stream()
        .flatMap(outcome -> outcome.scores().stream())
        .map(score -> score.contender().name())
        .distinct()
        .map(name -> new Column(name, outcome -> scoreOf(outcome, name).flatMap(cell)))
        .toList();
  }

  private static Optional<Score> scoreOf(Outcome outcome, String name) {
    return outcome.scores().stream()
        .filter(score -> score.contender().name().equals(name))
        .findFirst();
  }

  private static Optional<String> speedRatio(Outcome outcome) {
    return outcome.ratio().map(ratio -> "**" + times(ratio) + "**");
  }

  static String times(double ratio) {
    return format(ratio < 2 ? "%.2f×" : "%.1f×", ratio);
  }

  private static Optional<String> sizeRatio(Outcome outcome) {
    return outputBytes(outcome, Role.MEASURED)
        .filter(ours -> !outcome.workload().prunes())
        .flatMap(ours -> outputBytes(outcome, Role.REFERENCE_PEER).map(peer -> ours / peer))
        .map(ratio -> format("%.2f×", ratio));
  }

  private static Optional<Double> outputBytes(Outcome outcome, Role role) {
    return outcome.scoreOf(role).flatMap(Score::output).map(output -> (double) output.bytes());
  }

  private static Optional<String> readRatio(Outcome outcome, String read) {
    return Optional.ofNullable(outcome.readRatios().get(read)).map(ratio -> format("%.2f×", ratio));
  }

  private static Optional<String> memory(Score score) {
    return score.peakBytes().stream()
        .filter(bytes -> score.contender().role() != Role.LIMIT)
        .mapToObj(bytes -> format("%,.0f", bytes / MEBIBYTE))
        .findFirst();
  }

  /** A table of the rows and columns that have figures; nothing if none has. */
  private String table(String caption, List<Column> candidates) {
    List<Column> columns =
        candidates.stream()
            .filter(column -> outcomes.stream().map(column.cell()).anyMatch(Optional::isPresent))
            .toList();
    if (columns.isEmpty()) {
      return "";
    }
    StringBuilder table = new StringBuilder("\n" + caption + "\n\n");
    table.append(row("Workload", columns.stream().map(Column::title).toList()));
    table.append("|---|").append("--:|".repeat(columns.size())).append('\n');
    for (Outcome outcome : outcomes) {
      List<String> cells =
          columns.stream().map(column -> column.cell().apply(outcome).orElse("")).toList();
      if (!cells.stream().allMatch(String::isEmpty)) {
        table.append(row(outcome.workload().toString(), cells));
      }
    }
    return table.toString();
  }

  private static String row(String first, List<String> cells) {
    return cells.stream().collect(Collectors.joining(" | ", "| " + first + " | ", " |\n"));
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static String format(String pattern, double value) {
    return String.format(Locale.ROOT, pattern, value);
  }
}

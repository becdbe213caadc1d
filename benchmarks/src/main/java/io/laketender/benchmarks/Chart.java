package io.laketender.benchmarks;

import io.laketender.benchmarks.race.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The races' ratios as an SVG bar chart, on a ground of its own so that it suits any page. */
final class Chart {
  private static final int WIDTH = 640;
  private static final int LINE = 20;
  private static final int BARS_START = 150;
  private static final int BARS_WIDTH = 430;

  private final List<Group> groups = new ArrayList<>();

  private record Group(String title, List<Outcome> outcomes) {}

  void add(String title, List<Outcome> outcomes) {
    groups.add(new Group(title, outcomes.stream().filter(it -> it.ratio().isPresent()).toList()));
  }

  String svg() {
    double largest =
        groups.stream()
            .flatMap(group -> group.outcomes().stream())
            .mapToDouble(outcome -> outcome.ratio().orElseThrow())
            .reduce(1, Math::max);
    double unit = BARS_WIDTH / largest;
    StringBuilder body =
        new StringBuilder(heading(LINE, "Times as fast as the fastest peer; the line is 1×"));
    int y = LINE;
    for (Group group : groups) {
      y += LINE * 3 / 2;
      body.append(heading(y, group.title()));
      for (Outcome outcome : group.outcomes()) {
        y += LINE;
        body.append(bar(y, outcome, unit));
      }
    }
    return String.format(
        Locale.ROOT,
        """
        <svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13">
        <rect width="100%%" height="100%%" fill="#fff"/>
        %s<path d="M%.1f %dV%d" stroke="#222" stroke-dasharray="3"/>
        </svg>
        """,
        WIDTH,
        y + LINE,
        body,
        BARS_START + unit,
        LINE * 5 / 2,
        y + LINE / 2);
  }

  private static String heading(int y, String text) {
    return "<text x=\"10\" y=\"" + y + "\" font-weight=\"bold\">" + text + "</text>\n";
  }

  private static String bar(int y, Outcome outcome, double unit) {
    double ratio = outcome.ratio().orElseThrow();
    return String.format(
        Locale.ROOT,
        """
        <text x="20" y="%d">%s</text>
        <rect x="%d" y="%d" width="%.1f" height="14" fill="#3b7ea8"/>
        <text x="%.1f" y="%d">%s</text>
        """,
        y,
        outcome.workload(),
        BARS_START,
        y - 12,
        ratio * unit,
        BARS_START + Math.max(1, ratio) * unit + 6,
        y,
        Report.times(ratio));
  }
}

package io.laketender.cli.internal.console;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Cells in aligned columns. */
public final class Grid {
  private static final String GAP = "   ";
  private static final String EIGHTHS = "▏▎▍▌▋▊▉";

  private final String alignments;
  private final List<List<String>> rows = new ArrayList<>();
  private boolean titled;

  /** Takes one character per column: {@code <} to align it left, {@code >} to align it right. */
  public Grid(String alignments) {
    this.alignments = alignments;
  }

  /** A bar of up to {@code width} characters, in which no amount above zero is invisible. */
  public static String bar(long amount, long fullAmount, int width) {
    if (amount <= 0) {
      return "";
    }
    int eighths =
        (int) Math.max(1, Math.round(8.0 * width * amount / Math.max(amount, fullAmount)));
    return "█".repeat(eighths / 8) + (eighths % 8 == 0 ? "" : EIGHTHS.charAt(eighths % 8 - 1));
  }

  /** Adds the first row, which names the columns. */
  public Grid titles(String... titles) {
    titled = true;
    return row(titles);
  }

  public Grid row(String... cells) {
    rows.add(Stream.of(cells).map(Humanize::printable).toList());
    return this;
  }

  boolean isTitled() {
    return titled;
  }

  /** No lines at all if there is nothing under the titles. */
  List<String> lines() {
    if (titled && rows.size() == 1) {
      return List.of();
    }
    int[] widths = new int[alignments.length()];
    for (List<String> row : rows) {
      for (int column = 0; column < row.size(); column++) {
        widths[column] = Math.max(widths[column], row.get(column).length());
      }
    }
    return rows.stream().map(row -> line(row, widths)).toList();
  }

  private String line(List<String> cells, int[] widths) {
    StringBuilder line = new StringBuilder();
    for (int column = 0; column < cells.size(); column++) {
      String cell = cells.get(column);
      String padding = " ".repeat(widths[column] - cell.length());
      line.append(alignments.charAt(column) == '>' ? padding + cell : cell + padding).append(GAP);
    }
    return line.toString().stripTrailing();
  }
}

package io.laketender.cli.internal.view;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.laketender.cli.internal.console.Grid;
import io.laketender.cli.internal.console.Humanize;
import io.laketender.cli.internal.console.Page;
import io.laketender.core.report.Failure;
import io.laketender.core.report.HistoryReport;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;

/** Each retained version, with its change from the one listed before it. */
public record HistoryView(HistoryReport report) implements View {
  @Override
  public void print(Page page, boolean complete) {
    for (HistoryReport.Log history : report.histories()) {
      page.heading(history.name());
      Grid grid =
          new Grid("><<>>>><")
              .titles(
                  "Version", "Time", "Operation", "Rows", "Change", "Files", "Change", "Writer");
      for (int index = 0; index < history.versions().size(); index++) {
        HistoryReport.Entry entry = history.versions().get(index);
        grid.row(
            Long.toString(entry.version()),
            entry.committed().truncatedTo(ChronoUnit.SECONDS).toString(),
            entry.operation(),
            Humanize.number(entry.rows()),
            signed(change(history, index, HistoryReport.Entry::rows)),
            Humanize.number(entry.files()),
            signed(change(history, index, HistoryReport.Entry::files)),
            entry.writer() + entry.runId().map(" (run %s)"::formatted).orElse(""));
      }
      page.grid(grid);
    }
  }

  @Override
  public void writeTo(ObjectNode json) {
    ArrayNode histories = json.putArray("histories");
    for (HistoryReport.Log history : report.histories()) {
      ArrayNode versions = histories.addObject().put("name", history.name()).putArray("versions");
      for (int index = 0; index < history.versions().size(); index++) {
        HistoryReport.Entry entry = history.versions().get(index);
        versions
            .addObject()
            .put("version", entry.version())
            .put("time", entry.committed().toString())
            .put("operation", entry.operation())
            .put("writer", entry.writer())
            .put("run", entry.runId().orElse(null))
            .put("rows", entry.rows())
            .put("rows_change", change(history, index, HistoryReport.Entry::rows).orElse(null))
            .put("files", entry.files())
            .put("files_change", change(history, index, HistoryReport.Entry::files).orElse(null));
      }
    }
  }

  @Override
  public List<Failure> failures() {
    return report.failures();
  }

  /** Unknown where the version before has expired. */
  private static Optional<Long> change(
      HistoryReport.Log history, int index, ToLongFunction<HistoryReport.Entry> figure) {
    List<HistoryReport.Entry> versions = history.versions();
    return index > 0 && versions.get(index - 1).version() + 1 == versions.get(index).version()
        ? Optional.of(
            figure.applyAsLong(versions.get(index)) - figure.applyAsLong(versions.get(index - 1)))
        : Optional.empty();
  }

  private static String signed(Optional<Long> change) {
    return change.map(amount -> (amount > 0 ? "+" : "") + Humanize.number(amount)).orElse("");
  }
}

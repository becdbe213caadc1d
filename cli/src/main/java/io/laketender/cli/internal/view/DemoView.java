package io.laketender.cli.internal.view;

import static io.laketender.cli.internal.console.Humanize.bytes;
import static io.laketender.cli.internal.console.Humanize.number;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.laketender.cli.internal.console.Grid;
import io.laketender.cli.internal.console.Humanize;
import io.laketender.cli.internal.console.Page;
import io.laketender.core.report.Failure;
import io.laketender.core.report.InspectionReport;
import io.laketender.core.report.OptimizationReport;
import io.laketender.core.storage.Location;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One table before and after it was optimized.
 *
 * @param kept whether the table stays on disk
 */
public record DemoView(
    Location table,
    boolean kept,
    InspectionReport before,
    OptimizationReport run,
    Duration took,
    InspectionReport after)
    implements View {

  @Override
  public void print(Page page, boolean complete) {
    if (!failures().isEmpty()) {
      return;
    }
    page.heading("$ laketender inspect " + table.name());
    new InspectionView(before, false).print(page, complete);
    page.heading("$ laketender optimize " + table.name() + " --cleanup-older-than 0");
    page.heading("Optimized in " + Humanize.duration(took));
    Grid grid = new Grid("<>>").titles("", "Before", "After");
    compare(grid, "Live rows", report -> number(fragments(report).liveRows()));
    compare(grid, "Deleted rows", report -> number(fragments(report).deletedRows()));
    compare(grid, "Fragments", report -> number(fragments(report).fragments()));
    compare(grid, "Versions", report -> number(report.tables().get(0).versions()));
    compare(grid, "Storage", report -> bytes(report.histories().get(0).split().total()));
    page.grid(grid);
    page.gap();
    page.bare(
        kept
            ? "The table is at " + table + "; Lance and LanceDB can open it."
            : "The table was temporary; laketender demo DIR keeps it.");
  }

  private void compare(Grid grid, String label, Function<InspectionReport, String> figure) {
    grid.row(label, figure.apply(before), figure.apply(after));
  }

  private static FragmentTotals fragments(InspectionReport report) {
    return FragmentTotals.of(report.tables().get(0).fragments());
  }

  @Override
  public void writeTo(ObjectNode json) {
    json.put("table", table.toString()).put("kept", kept).put("milliseconds", took.toMillis());
    new InspectionView(before, false).writeTo(json.putObject("before"));
    new OptimizationView(run).writeTo(json.putObject("optimize"));
    new InspectionView(after, false).writeTo(json.putObject("after"));
  }

  @Override
  public List<Failure> failures() {
    return Stream.of(before.failures(), new OptimizationView(run).failures(), after.failures())
        .flatMap(List::stream)
        .toList();
  }
}

package io.laketender.cli.internal.view;

import static io.laketender.cli.internal.console.Humanize.bytes;
import static io.laketender.cli.internal.console.Humanize.count;
import static io.laketender.cli.internal.console.Humanize.number;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.laketender.cli.internal.console.Page;
import io.laketender.core.report.BlockedWork;
import io.laketender.core.report.CleanupReport.Pruned;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.report.Failure;
import io.laketender.core.report.IndexReport;
import io.laketender.core.report.OptimizationReport;
import io.laketender.core.report.WatchReport;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;

/** One poll of a watcher, as lines of a log: one for each thing that was done. */
public record PollView(WatchReport report, Instant ended) implements View {
  @Override
  public void print(Page page, boolean complete) {
    if (complete) {
      for (WatchReport.Table table : report.tables()) {
        log(page, table.name(), stateOf(table) + ", " + count(table.fragments(), "fragment"));
      }
    }
    for (OptimizationReport run : report.runs()) {
      run.compaction().tables().forEach(table -> print(page, table));
      run.compaction().autoCleanups().forEach(history -> print(page, history));
      run.index().tables().forEach(table -> print(page, table));
      run.cleanup().histories().forEach(history -> print(page, history));
    }
  }

  private void print(Page page, CompactionReport.Table table) {
    if (!table.rewrites().isEmpty()) {
      RewriteTotals totals = RewriteTotals.of(table.rewrites());
      log(
          page,
          table.name(),
          "compacted %s into %s, writing %s"
              .formatted(
                  count(totals.removed().fragments(), "fragment"),
                  number(totals.fragmentsAdded()),
                  bytes(totals.bytesAdded())));
    }
    table.warnings().forEach(warning -> log(page, table.name(), "warning: " + warning));
  }

  private void print(Page page, IndexReport.Table table) {
    for (IndexReport.Index index : IndexView.changes(table)) {
      log(
          page,
          table.name(),
          "%s the index %s, %s"
              .formatted(IndexView.actionInWords(index), index.name(), count(index.rows(), "row")));
    }
  }

  private void print(Page page, Pruned history) {
    if (!history.expired().isEmpty() || !history.deleted().isEmpty()) {
      log(
          page,
          history.name(),
          "expired %s and deleted %s, freeing %s"
              .formatted(
                  count(history.expired().size(), "version"),
                  count(history.deleted().size(), "file"),
                  bytes(history.bytesRemoved())));
    }
    history.warnings().forEach(warning -> log(page, history.name(), "warning: " + warning));
  }

  private void log(Page page, String name, String event) {
    page.bare(ended.truncatedTo(ChronoUnit.SECONDS) + " " + name + ": " + event);
  }

  @Override
  public void writeTo(ObjectNode json) {
    ArrayNode tables = json.put("time", ended.toString()).putArray("tables");
    for (WatchReport.Table table : report.tables()) {
      tables
          .addObject()
          .put("name", table.name())
          .put("location", table.location())
          .put("state", stateOf(table))
          .put("fragments", table.fragments());
    }
    ArrayNode runs = json.putArray("runs");
    report.runs().forEach(run -> new OptimizationView(run).writeTo(runs.addObject()));
  }

  @Override
  public List<BlockedWork> blocked() {
    return report.blocked();
  }

  @Override
  public List<Failure> failures() {
    return report.failures();
  }

  private static String stateOf(WatchReport.Table table) {
    return table.state().name().toLowerCase(Locale.ROOT);
  }
}

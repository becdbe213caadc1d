package io.laketender.cli.internal.view;

import static io.laketender.cli.internal.console.Humanize.count;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.laketender.cli.internal.console.Page;
import io.laketender.core.report.BlockedWork;
import io.laketender.core.report.CleanupReport;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.report.Failure;
import io.laketender.core.report.IndexReport;
import io.laketender.core.report.OptimizationReport;
import io.laketender.core.report.WatchReport;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The end of a watcher's poll. What it changed is in the {@link RunLog} already. */
public record PollView(WatchReport report, Instant ended) implements View {
  @Override
  public void print(Page page, boolean complete) {
    if (complete) {
      for (WatchReport.Table table : report.tables()) {
        log(page, table.name(), stateOf(table) + ", " + count(table.fragments(), "fragment"));
      }
    }
    for (OptimizationReport run : report.runs()) {
      if (run.compaction().dryRun()) {
        forecast(page, run);
      }
      for (CompactionReport.Table table : run.compaction().tables()) {
        warn(page, table.name(), table.warnings());
      }
      Stream.concat(run.compaction().autoCleanups().stream(), run.cleanup().histories().stream())
          .forEach(history -> warn(page, history.name(), history.warnings()));
      if (complete && !run.index().dryRun()) {
        run.index().tables().forEach(table -> print(page, table));
      }
    }
  }

  /** A dry run commits nothing, and so logs nothing. */
  private void forecast(Page page, OptimizationReport run) {
    for (CompactionReport.Table table : run.compaction().tables()) {
      long fragments = table.rewrites().stream().mapToLong(each -> each.sources().size()).sum();
      if (fragments > 0) {
        log(
            page,
            table.name(),
            table.rewrites().get(0).flushes()
                ? "would flush what is inlined"
                : "would compact " + count(fragments, "fragment"));
      }
    }
    for (IndexReport.Table table : run.index().tables()) {
      IndexView.changes(table)
          .forEach(index -> log(page, table.name(), "would update the index " + index.name()));
    }
    for (CleanupReport.Pruned history : run.cleanup().histories()) {
      if (!history.expired().isEmpty() || !history.deleted().isEmpty()) {
        log(
            page,
            history.name(),
            "would expire %s and delete %s"
                .formatted(
                    count(history.expired().size(), "version"),
                    count(history.deleted().size(), "file")));
      }
    }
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

  private void warn(Page page, String name, List<String> warnings) {
    warnings.forEach(warning -> log(page, name, "warning: " + warning));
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

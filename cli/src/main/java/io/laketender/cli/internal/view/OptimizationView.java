package io.laketender.cli.internal.view;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.laketender.cli.internal.console.Page;
import io.laketender.core.report.BlockedWork;
import io.laketender.core.report.Failure;
import io.laketender.core.report.OptimizationReport;
import java.util.List;

/** A compaction and the index update and the cleanup after it. */
public record OptimizationView(OptimizationReport report) implements View {
  @Override
  public void print(Page page, boolean complete) {
    new CompactionView(report.compaction()).print(page, complete);
    new IndexView(report.index()).printTables(page, complete);
    new CleanupView(report.cleanup()).print(page, complete);
  }

  @Override
  public void writeTo(ObjectNode json) {
    new CompactionView(report.compaction()).writeTo(json.putObject("compaction"));
    new IndexView(report.index()).writeTo(json.putObject("index"));
    new CleanupView(report.cleanup()).writeTo(json.putObject("cleanup"));
  }

  @Override
  public List<BlockedWork> blocked() {
    return report.blocked();
  }

  @Override
  public List<Failure> failures() {
    return report.failures();
  }
}

package io.laketender.cli.internal.view;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.laketender.cli.internal.console.Page;
import io.laketender.core.report.CleanupReport;
import java.util.List;

/** The cleanups that a table's own config asked for after a command's commit; often none. */
record AutoCleanups(boolean dryRun, List<CleanupReport.Pruned> histories) {
  void print(Page page, boolean complete) {
    if (!histories.isEmpty()) {
      view().print(page, complete);
      page.line("The table's own config asked for this cleanup.");
    }
  }

  void writeTo(ObjectNode json) {
    if (!histories.isEmpty()) {
      view().writeTo(json.putObject("auto_cleanup"));
    }
  }

  private CleanupView view() {
    return new CleanupView(new CleanupReport(dryRun, histories, List.of()));
  }
}

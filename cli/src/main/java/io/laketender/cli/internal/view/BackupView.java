package io.laketender.cli.internal.view;

import static io.laketender.cli.internal.console.Humanize.bytes;
import static io.laketender.cli.internal.console.Humanize.count;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.laketender.cli.internal.console.Humanize;
import io.laketender.cli.internal.console.Page;
import io.laketender.core.report.BackupReport;
import io.laketender.core.report.Failure;
import java.util.List;

/** What was copied, and what opens the copy. */
public record BackupView(BackupReport report) implements View {
  @Override
  public void print(Page page, boolean complete) {
    for (BackupReport.Copied history : report.histories()) {
      page.heading(
          "%s %s backed up at version %d"
              .formatted(history.name(), report.dryRun() ? "would be" : "is", history.version()));
      page.line(
          "%s %s, %s; %s there already."
              .formatted(
                  report.dryRun() ? "Would copy" : "Copied",
                  count(history.filesCopied(), "file"),
                  bytes(history.bytesCopied()),
                  Humanize.number(history.filesKept())));
      page.line("The copy: " + history.target());
      history.warnings().forEach(page::warning);
    }
  }

  @Override
  public void writeTo(ObjectNode json) {
    ArrayNode histories = json.put("dry_run", report.dryRun()).putArray("histories");
    for (BackupReport.Copied history : report.histories()) {
      ArrayNode warnings =
          histories
              .addObject()
              .put("name", history.name())
              .put("target", history.target())
              .put("version", history.version())
              .put("files_copied", history.filesCopied())
              .put("bytes_copied", history.bytesCopied())
              .put("files_kept", history.filesKept())
              .putArray("warnings");
      history.warnings().forEach(warnings::add);
    }
  }

  @Override
  public List<Failure> failures() {
    return report.failures();
  }
}

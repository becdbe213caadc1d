package io.laketender.cli.internal.view;

import static io.laketender.cli.internal.console.Humanize.bytes;
import static io.laketender.cli.internal.console.Humanize.count;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.laketender.cli.internal.console.Page;
import io.laketender.core.report.Failure;
import io.laketender.core.report.RepairReport;
import java.util.List;

/**
 * The files that were put back, or the rows that are gone. Each file that stays bad is a failure.
 */
public record RepairView(RepairReport report) implements View {
  @Override
  public void print(Page page, boolean complete) {
    for (RepairReport.Repaired history : report.histories()) {
      boolean failed = failures().stream().anyMatch(each -> each.table().equals(history.name()));
      boolean changed = !history.restored().isEmpty() || !history.losses().isEmpty();
      String state =
          changed ? (report.dryRun() ? " can be repaired" : " is repaired") : " needs no repair";
      page.heading(history.name() + (failed ? " cannot be repaired in full" : state));
      page.line("Checked " + count(history.filesChecked(), "file") + ".");
      printRestored(page, history.restored(), complete);
      printLosses(page, history);
    }
  }

  @Override
  public void writeTo(ObjectNode json) {
    ArrayNode histories = json.put("dry_run", report.dryRun()).putArray("histories");
    for (RepairReport.Repaired history : report.histories()) {
      ObjectNode entry =
          histories
              .addObject()
              .put("name", history.name())
              .put("files_checked", history.filesChecked())
              .putNull("committed_version");
      history.committedVersion().ifPresent(version -> entry.put("committed_version", version));
      ArrayNode restored = entry.putArray("restored");
      history
          .restored()
          .forEach(
              each ->
                  restored
                      .addObject()
                      .put("file", each.file().toString())
                      .put("bytes", each.bytes()));
      ArrayNode losses = entry.putArray("losses");
      for (RepairReport.Loss loss : history.losses()) {
        losses
            .addObject()
            .put("table", loss.table())
            .put("file", loss.file().toString())
            .put("rows", loss.rows())
            .put("description", loss.description());
      }
    }
  }

  @Override
  public List<Failure> failures() {
    return report.failures();
  }

  private void printRestored(Page page, List<RepairReport.Restored> restored, boolean complete) {
    if (restored.isEmpty()) {
      return;
    }
    long total = restored.stream().mapToLong(RepairReport.Restored::bytes).sum();
    page.line(
        "%s %s, %s:"
            .formatted(
                report.dryRun() ? "Would put back" : "Put back",
                count(restored.size(), "file"),
                bytes(total)));
    Listing<RepairReport.Restored> listing = Listing.of(restored, complete);
    listing.shown().forEach(each -> page.line("  " + each.file()));
    listing.printRest(page);
  }

  /** Always in full, since a second run could not show them again. */
  private void printLosses(Page page, RepairReport.Repaired history) {
    if (history.losses().isEmpty()) {
      return;
    }
    String rows = count(history.losses().stream().mapToLong(RepairReport.Loss::rows).sum(), "row");
    page.line(
        report.dryRun()
            ? "Would drop " + rows + ":"
            : "Dropped %s in version %d:"
                .formatted(rows, history.committedVersion().orElseThrow()));
    for (RepairReport.Loss loss : history.losses()) {
      page.line(
          "  %s, %s: %s".formatted(loss.table(), count(loss.rows(), "row"), loss.description()));
      page.line("    " + loss.file());
    }
    page.line("Older versions still name these files, and fail verify until they expire.");
  }
}

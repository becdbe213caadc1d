package io.laketender.cli.internal.view;

import static io.laketender.cli.internal.console.Humanize.bytes;
import static io.laketender.cli.internal.console.Humanize.count;
import static io.laketender.cli.internal.console.Humanize.number;
import static io.laketender.cli.internal.console.Humanize.ranges;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.laketender.cli.internal.console.Grid;
import io.laketender.cli.internal.console.Page;
import io.laketender.core.plan.UnreachedFile;
import io.laketender.core.plan.Version;
import io.laketender.core.report.BlockedWork;
import io.laketender.core.report.CleanupReport;
import io.laketender.core.report.CleanupReport.Pruned;
import io.laketender.core.report.Failure;
import java.util.List;

/** What a cleanup removed or would remove, and what it kept. */
public record CleanupView(CleanupReport report) implements View {
  @Override
  public void print(Page page, boolean complete) {
    for (Pruned history : report.histories()) {
      if (history.expired().isEmpty() && history.deleted().isEmpty()) {
        page.heading("Nothing to clean up in " + history.name());
        printWhyNot(page, history);
      } else {
        page.heading((report.dryRun() ? "Would clean up " : "Cleaned up ") + history.name());
        printTotals(page, history);
        if (report.dryRun() || complete) {
          printFiles(page, Listing.of(history.deleted(), complete));
        }
      }
      printNotes(page, history);
    }
  }

  private void printWhyNot(Page page, Pruned history) {
    boolean failed = report.failures().stream().anyMatch(it -> it.table().equals(history.name()));
    if (!failed && history.held().isEmpty() && history.unverifiedFilesKept() == 0) {
      page.line("No earlier version is past the retention, and no file is due for deletion.");
    }
  }

  private static void printTotals(Page page, Pruned history) {
    List<Long> versions = history.expired().stream().map(Version::number).toList();
    String which = versions.isEmpty() ? "" : "(" + ranges(versions) + ")";
    page.grid(
        new Grid("<><")
            .row("Old versions", number(versions.size()), which)
            .row("Files", number(history.deleted().size()))
            .row("Space", bytes(history.bytesRemoved())));
  }

  private static void printFiles(Page page, Listing<UnreachedFile> files) {
    if (files.shown().isEmpty()) {
      return;
    }
    Grid grid = new Grid("><").titles("Size", "File");
    for (UnreachedFile unreached : files.shown()) {
      grid.row(bytes(unreached.file().size()), unreached.file().location().toString());
    }
    page.gap();
    page.grid(grid);
    files.printRest(page);
  }

  /** What stays although it is old or unused. */
  static void printNotes(Page page, Pruned history) {
    for (Version held : history.held()) {
      page.line("Kept version " + held.number() + ": held by " + String.join(", ", held.heldBy()));
    }
    if (history.unverifiedFilesKept() > 0) {
      page.line(
          "Kept %s that no version names: a running writer may be about to commit"
              .formatted(count(history.unverifiedFilesKept(), "recent file")));
    }
    history.warnings().forEach(page::warning);
  }

  @Override
  public void writeTo(ObjectNode json) {
    json.put("dry_run", report.dryRun());
    writeTotals(report.histories(), json);
    ArrayNode histories = json.putArray("histories");
    report.histories().forEach(history -> write(history, histories.addObject()));
  }

  private static void write(Pruned history, ObjectNode json) {
    json.put("name", history.name());
    writeTotals(List.of(history), json);
    json.put("unverified_files_kept", history.unverifiedFilesKept());
    history.expired().stream().map(Version::number).forEach(json.putArray("expired")::add);
    writeVersions(history.held(), json.putArray("held"));
    ArrayNode deleted = json.putArray("deleted");
    history.deleted().forEach(unreached -> deleted.add(unreached.file().location().toString()));
    history.warnings().forEach(json.putArray("warnings")::add);
  }

  private static void writeTotals(List<Pruned> histories, ObjectNode json) {
    json.put("old_versions", histories.stream().mapToLong(it -> it.expired().size()).sum())
        .put("files_deleted", histories.stream().mapToLong(it -> it.deleted().size()).sum())
        .put("bytes_removed", histories.stream().mapToLong(Pruned::bytesRemoved).sum());
  }

  static void writeVersions(List<Version> versions, ArrayNode json) {
    for (Version version : versions) {
      ObjectNode entry = json.addObject();
      entry.put("version", version.number()).put("committed", version.committed().toString());
      version.heldBy().forEach(entry.putArray("held_by")::add);
    }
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

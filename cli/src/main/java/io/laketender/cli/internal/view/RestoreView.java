package io.laketender.cli.internal.view;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.laketender.cli.internal.console.Humanize;
import io.laketender.cli.internal.console.Page;
import io.laketender.core.report.RestoreReport;

/** What a restore did to one table. */
public record RestoreView(RestoreReport report) implements View {
  @Override
  public void print(Page page, boolean complete) {
    String outcome =
        report.dryRun()
            ? "Would restore %s to version %d"
            : "%s has the contents of version %d already";
    page.heading(
        report.committedVersion().isPresent()
            ? "Restored %s to version %d, as version %d"
                .formatted(report.table(), report.version(), report.committedVersion().getAsLong())
            : outcome.formatted(report.table(), report.version()));
    page.line(
        "%s before, %s after."
            .formatted(
                Humanize.count(report.rowsBefore(), "row"), Humanize.number(report.rowsAfter())));
  }

  @Override
  public void writeTo(ObjectNode json) {
    json.put("dry_run", report.dryRun())
        .put("table", report.table())
        .put("version", report.version())
        .put("rows_before", report.rowsBefore())
        .put("rows_after", report.rowsAfter())
        .putNull("committed_version");
    report.committedVersion().ifPresent(version -> json.put("committed_version", version));
  }
}

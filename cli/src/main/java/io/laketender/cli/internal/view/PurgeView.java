package io.laketender.cli.internal.view;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.laketender.cli.internal.console.Humanize;
import io.laketender.cli.internal.console.Page;
import io.laketender.core.report.Failure;
import io.laketender.core.report.PurgeReport;
import java.util.List;

/** The receipt of a purge. */
public record PurgeView(PurgeReport report) implements View {
  @Override
  public void print(Page page, boolean complete) {
    new OptimizationView(report.work()).print(page, complete);
    String totals =
        "%s from the current files, and %s of history"
            .formatted(
                Humanize.count(report.rowsErased(), "deleted row"),
                Humanize.count(report.work().cleanup().oldVersions(), "version"));
    page.heading(heading());
    page.line((report.dryRun() ? "Would erase " : "Erased ") + totals + ".");
    report
        .remnants()
        .forEach(remnant -> page.warning(remnant.table() + ": " + remnant.description()));
    page.heading("Beyond the reach of a purge");
    report.beyondSight().forEach(page::line);
  }

  private String heading() {
    if (report.dryRun()) {
      return "Nothing has changed; add --yes to purge, which cannot be undone";
    }
    return failures().isEmpty() ? "Purged, and checked" : "Not purged in full";
  }

  @Override
  public void writeTo(ObjectNode json) {
    json.put("dry_run", report.dryRun())
        .put("complete", !report.dryRun() && failures().isEmpty())
        .put("rows_erased", report.rowsErased());
    new OptimizationView(report.work()).writeTo(json);
    ArrayNode remnants = json.putArray("remnants");
    report
        .remnants()
        .forEach(
            remnant ->
                remnants
                    .addObject()
                    .put("table", remnant.table())
                    .put("description", remnant.description()));
    report.beyondSight().forEach(json.putArray("beyond_sight")::add);
  }

  @Override
  public List<Failure> failures() {
    return report.failures();
  }
}

package io.laketender.cli.internal.view;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.laketender.cli.internal.console.Humanize;
import io.laketender.cli.internal.console.Page;
import io.laketender.core.report.BlockedWork;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.report.Failure;
import io.laketender.core.storage.Location;
import java.util.List;

/** A plan's forecast, and the files that hold its tasks. */
public record PlanView(CompactionReport forecast, List<Location> taskFiles) implements View {
  @Override
  public void print(Page page, boolean complete) {
    new CompactionView(forecast).print(page, complete);
    if (!taskFiles.isEmpty()) {
      page.heading(
          "Wrote " + Humanize.count(taskFiles.size(), "task") + " to execute and then commit");
      Listing<Location> files = Listing.of(taskFiles, complete);
      files.shown().forEach(file -> page.line(file.toString()));
      files.printRest(page);
    }
  }

  @Override
  public void writeTo(ObjectNode json) {
    ArrayNode files = json.putArray("task_files");
    taskFiles.forEach(file -> files.add(file.toString()));
    new CompactionView(forecast).writeTo(json.putObject("forecast"));
  }

  @Override
  public List<BlockedWork> blocked() {
    return forecast.blocked();
  }

  @Override
  public List<Failure> failures() {
    return forecast.failures();
  }
}

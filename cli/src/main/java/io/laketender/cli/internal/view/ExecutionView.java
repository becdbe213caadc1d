package io.laketender.cli.internal.view;

import static io.laketender.cli.internal.console.Humanize.bytes;
import static io.laketender.cli.internal.console.Humanize.count;
import static io.laketender.cli.internal.console.Humanize.number;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.laketender.cli.internal.console.Grid;
import io.laketender.cli.internal.console.Page;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.report.Failure;
import io.laketender.core.storage.Location;
import java.util.List;
import java.util.Map;

/** The results of executed tasks, by the files that hold them. */
public record ExecutionView(Map<Location, RewriteResult> results, List<Failure> failures)
    implements View {
  @Override
  public void print(Page page, boolean complete) {
    page.heading("Executed " + count(results.size(), "task") + "; nothing is committed yet");
    Grid grid = new Grid(">><").titles("Rows", "Size", "Result");
    results.forEach(
        (file, result) ->
            grid.row(number(result.task().liveRows()), bytes(bytesAdded(result)), file.toString()));
    page.grid(grid);
  }

  @Override
  public void writeTo(ObjectNode json) {
    ArrayNode list = json.putArray("results");
    results.forEach(
        (file, result) ->
            list.addObject()
                .put("result_file", file.toString())
                .put("table", result.task().table())
                .put("fragments_removed", result.task().sources().size())
                .put("fragments_added", result.fragments().size())
                .put("rows_rewritten", result.task().liveRows())
                .put("bytes_added", bytesAdded(result)));
  }

  private static long bytesAdded(RewriteResult result) {
    return result.fragments().stream().mapToLong(RewriteResult.NewFragment::bytes).sum();
  }
}

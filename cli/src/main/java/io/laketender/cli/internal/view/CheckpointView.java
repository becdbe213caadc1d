package io.laketender.cli.internal.view;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.laketender.cli.internal.console.Page;
import io.laketender.core.report.BlockedWork;
import io.laketender.core.report.Failure;
import io.laketender.table.ducklake.DuckLake.Checkpoint;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The six steps of a DuckLake checkpoint. */
public record CheckpointView(Checkpoint checkpoint) implements View {
  @Override
  public void print(Page page, boolean complete) {
    steps().values().forEach(step -> step.print(page, complete));
  }

  @Override
  public void writeTo(ObjectNode json) {
    steps().forEach((name, step) -> step.writeTo(json.putObject(name)));
  }

  @Override
  public List<BlockedWork> blocked() {
    return checkpoint.blocked();
  }

  @Override
  public List<Failure> failures() {
    return checkpoint.failures();
  }

  private Map<String, View> steps() {
    Map<String, View> steps = new LinkedHashMap<>();
    steps.put("flush_inlined_data", RowsView.flushed(checkpoint.flushed()));
    steps.put("expire_snapshots", RowsView.expired(checkpoint.expired()));
    steps.put("merge_adjacent_files", RowsView.merged(checkpoint.merged()));
    steps.put("rewrite_data_files", RowsView.rewritten(checkpoint.rewritten()));
    steps.put("cleanup_old_files", RowsView.oldFiles(checkpoint.oldFiles()));
    steps.put("delete_orphaned_files", RowsView.orphans(checkpoint.orphans()));
    return steps;
  }
}

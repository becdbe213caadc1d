package io.laketender.cli.internal.view;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.laketender.core.plan.Fragment;
import io.laketender.core.report.CompactionReport.Rewrite;
import java.util.List;

/** What some rewrites took out of a table, and what they put in. */
record RewriteTotals(
    FragmentTotals removed, long fragmentsAdded, long filesAdded, long bytesAdded) {
  static RewriteTotals of(List<Rewrite> rewrites) {
    List<Fragment> sources = rewrites.stream().flatMap(task -> task.sources().stream()).toList();
    return new RewriteTotals(
        FragmentTotals.of(sources),
        rewrites.stream().mapToLong(Rewrite::fragmentsAdded).sum(),
        rewrites.stream().mapToLong(Rewrite::filesAdded).sum(),
        rewrites.stream().mapToLong(Rewrite::bytesAdded).sum());
  }

  void writeTo(ObjectNode json) {
    json.put("fragments_removed", removed.fragments())
        .put("fragments_added", fragmentsAdded)
        .put("files_removed", removed.files())
        .put("files_added", filesAdded)
        .put("bytes_replaced", removed.bytes())
        .put("bytes_added", bytesAdded)
        .put("rows_rewritten", removed.liveRows())
        .put("deleted_rows_dropped", removed.deletedRows());
  }
}

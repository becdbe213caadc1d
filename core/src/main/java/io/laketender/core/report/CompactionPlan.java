package io.laketender.core.report;

import io.laketender.core.plan.RewriteTask;
import java.util.List;

/** Independent tasks in commit order, and the report that running all of them would give. */
public record CompactionPlan(List<RewriteTask> tasks, CompactionReport forecast) {
  public CompactionPlan {
    tasks = List.copyOf(tasks);
  }
}

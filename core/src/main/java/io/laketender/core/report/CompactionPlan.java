package io.laketender.core.report;

import io.laketender.core.plan.RewriteTask;
import java.util.List;

/** Independent tasks in commit order, and the report that running all of them would give. */
public record CompactionPlan(List<RewriteTask> tasks, CompactionReport forecast) implements Report {
  public CompactionPlan {
    tasks = List.copyOf(tasks);
  }

  /** The tables that could not be planned, and so have no tasks. */
  @Override
  public List<Failure> failures() {
    return forecast.failures();
  }

  @Override
  public List<BlockedWork> blocked() {
    return forecast.blocked();
  }
}

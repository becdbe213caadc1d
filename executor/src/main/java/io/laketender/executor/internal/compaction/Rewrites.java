package io.laketender.executor.internal.compaction;

import io.laketender.core.plan.RewriteResult;
import io.laketender.core.storage.Location;
import java.util.List;

/** Tasks of one table that are being rewritten. */
interface Rewrites extends AutoCloseable {
  /** A checked result, and every file that its task made. */
  record Output(RewriteResult result, List<Location> files) {}

  /** Waits for the next tasks in plan order. From here on their files are the caller's concern. */
  List<Output> next(int count);

  /** Stops the tasks, and removes all output that was not handed over. */
  @Override
  void close();
}

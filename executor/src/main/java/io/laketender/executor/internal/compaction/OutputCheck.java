package io.laketender.executor.internal.compaction;

import io.laketender.core.LaketenderException;
import io.laketender.core.format.FileFormat;
import io.laketender.core.format.RewriteContext;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.plan.RewriteTask;
import io.laketender.executor.internal.runtime.TaskContext;
import java.util.List;

/** What new files must pass before a commit may name them. */
record OutputCheck(FileFormat format, boolean comparesRows) {
  /** Returns the result, or throws. */
  RewriteResult passed(RewriteResult result, TaskContext context) {
    RewriteTask task = result.task();
    long written = result.fragments().stream().mapToLong(RewriteResult.NewFragment::rows).sum();
    if (!task.flushes() && written != task.liveRows()) {
      throw refusal(task, "has %d rows instead of %d".formatted(written, task.liveRows()));
    }
    format.check(result, context);
    if (comparesRows && !hasSameRows(result, context)) {
      throw refusal(task, "has other rows than its sources");
    }
    return result;
  }

  private boolean hasSameRows(RewriteResult result, TaskContext context) {
    String[] digests = new String[2];
    RewriteContext half = context.halved();
    context
        .workers()
        .run(
            List.of(
                () -> digests[0] = format.fingerprintSources(result.task(), half),
                () -> digests[1] = format.fingerprintOutput(result, half)));
    return digests[0].equals(digests[1]);
  }

  private static LaketenderException refusal(RewriteTask task, String problem) {
    return new LaketenderException(
        "%s: the rewrite that starts at fragment %d %s, so it was not committed; run verify, and report this if the table is sound"
            .formatted(task.table(), task.sources().get(0).id(), problem));
  }
}

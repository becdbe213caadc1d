package io.laketender.core.table;

import io.laketender.core.plan.RewriteTask;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A {@link History} whose files wait on a list for a while after the last version has left them.
 * This is only asked for reports.
 */
public interface DelayedDeletion {
  /**
   * The bytes of the files that would go, sooner or later, without the {@code expired} versions.
   */
  long bytesFreedWithout(Set<Long> expired);

  /**
   * From when a cleanup may take the files that the {@code planned} tasks replace now; empty if age
   * alone does not decide that.
   *
   * @param versionsExpire when today's versions will have expired, if ever
   */
  Optional<Instant> replacedFilesExpire(
      List<RewriteTask> planned, Optional<Instant> versionsExpire);
}

package io.laketender.core.table;

import io.laketender.core.plan.Fragment;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.report.CompactionReport;
import java.util.List;
import java.util.Optional;

/**
 * A {@link Snapshot} for which a dry run cannot go by fragments' sizes alone, as where rows are
 * {@linkplain Inlining inlined}.
 */
public interface Rehearsing extends Snapshot {
  /**
   * The table as it would be once these tasks, which may be of other tables too, are committed.
   * Nothing that is planned on it can be executed.
   */
  Snapshot after(List<RewriteTask> planned);

  /** What a rewrite of these fragments would give; empty if their sizes do tell. */
  Optional<CompactionReport.Rewrite> forecast(List<Fragment> sources);
}

package io.laketender.core.table;

import io.laketender.core.format.FileFormat;
import io.laketender.core.plan.Fragment;
import io.laketender.core.plan.Payload;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.report.IndexHealth;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One table at one version. */
public interface Snapshot {
  long version();

  /** In the table's own order. */
  List<Fragment> fragments();

  /** What the options and the stored config ask of a compaction. */
  CompactionPolicy policy();

  /** Whether the table's config asks a watcher to leave it alone for now. */
  default boolean isPaused() {
    return false;
  }

  /** What the user should know, such as an unknown config key. */
  List<String> warnings();

  /** Facts of the format's own for {@code inspect} to show, under names in snake case. */
  default Map<String, String> details() {
    return Map.of();
  }

  /** The table's indexes, for {@code inspect} to show. */
  default List<IndexHealth> indexes() {
    return List.of();
  }

  /**
   * Names what a commit of these fragments has to rewrite as a whole, such as an index. Tasks that
   * share a name are committed together, so that this is done once.
   */
  default Set<String> rewrittenOnCommit(List<Fragment> sources) {
    return Set.of();
  }

  /**
   * All that {@link FileFormat#rewrite} needs in order to rewrite these fragments of this snapshot.
   */
  Payload describeRewrite(List<Fragment> sources);

  /**
   * For a dry run: the table as it would be once these tasks, which may be of other tables too, are
   * committed. Nothing that is planned on it can be executed. The default ignores them.
   */
  default Snapshot after(List<RewriteTask> planned) {
    return this;
  }

  /** For a dry run: what a rewrite would give, where the sources' sizes cannot tell. */
  default Optional<CompactionReport.Rewrite> forecast(List<Fragment> sources) {
    return Optional.empty();
  }
}

package io.laketender.core.table;

import io.laketender.core.format.FileFormat;
import io.laketender.core.plan.Fragment;
import io.laketender.core.plan.Payload;
import java.util.List;
import java.util.Map;

/**
 * One table at one version. It does not change, and need not be thread-safe. Its side interfaces
 * are {@link IndexedSnapshot}, {@link OrderedSnapshot} and {@link Rehearsing}.
 */
public interface Snapshot {
  /** The number that this version has in its {@link History}. */
  long version();

  /** In the table's own order. An id stays with its fragment from one version to the next. */
  List<Fragment> fragments();

  /** What the options and the stored config ask of a compaction. */
  CompactionPolicy policy();

  /** Whether the table's config asks a watcher to leave it alone for now. */
  boolean isPaused();

  /** What the user should know, such as an unknown config key. */
  List<String> warnings();

  /** Facts of the format's own for {@code inspect} to show, under names in snake case. */
  Map<String, String> details();

  /**
   * All that {@link FileFormat#rewrite} needs in order to rewrite these fragments of this snapshot,
   * and that {@link ManifestStore#checkOwns} needs to know the task again. It may be stored in a
   * plan file, and be used after later commits.
   *
   * @param sources some of {@link #fragments}, with one group key and none of them held
   */
  Payload describeRewrite(List<Fragment> sources);
}

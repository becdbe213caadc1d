package io.laketender.core.plan;

import io.laketender.core.storage.Location;
import java.util.List;

/**
 * The finished, uncommitted output of a task. No version names its files yet, so only their age
 * protects them from a cleanup: commit it soon.
 *
 * @param payload what the format needs in order to check and commit the files, in any process
 */
public record RewriteResult(RewriteTask task, List<NewFragment> fragments, Payload payload) {
  public RewriteResult {
    fragments = List.copyOf(fragments);
  }

  /**
   * A fragment that was written, with every file that belongs to it.
   *
   * @param bytes the size of all those files together
   */
  public record NewFragment(long rows, long bytes, List<Location> files) {
    public NewFragment {
      files = List.copyOf(files);
    }
  }
}

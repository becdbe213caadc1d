package io.laketender.core.table;

import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Cutoff;
import java.time.Duration;
import java.util.OptionalLong;

/**
 * What one cleanup may remove, and how fast.
 *
 * @param deleteRequestsPerSecond a limit that is stored with the table
 */
public record CleanupPolicy(
    Retention retention, Orphans orphans, OptionalLong deleteRequestsPerSecond) {
  /**
   * When a file that no version is known to have named may go.
   *
   * @param olderThan it must have been written before this, since a writer may yet commit it
   * @param evenAfterLatestCommit whether it may be newer than the latest commit. Such a file can
   *     belong to a later version that this copy of the table has not received.
   */
  public record Orphans(Cutoff olderThan, boolean evenAfterLatestCommit) {
    /** What {@link CommonOptions#DELETE_UNVERIFIED} asks for. */
    public static final Orphans ALL = new Orphans(Cutoff.age(Duration.ZERO), true);

    /** The safe choice: those that are older than this, and than the latest commit. */
    public static Orphans abandoned(Cutoff olderThan) {
      return new Orphans(olderThan, false);
    }
  }
}

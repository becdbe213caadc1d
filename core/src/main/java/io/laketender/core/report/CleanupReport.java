package io.laketender.core.report;

import io.laketender.core.plan.UnreachedFile;
import io.laketender.core.plan.Version;
import java.util.List;

/**
 * The outcome of a cleanup. A history is one line of versions: a Lance dataset, or a whole
 * DuckLake.
 */
public record CleanupReport(boolean dryRun, List<Pruned> histories, List<Failure> failures)
    implements Report {
  public CleanupReport {
    histories = List.copyOf(histories);
    failures = List.copyOf(failures);
  }

  /** The versions or snapshots that expired, over all histories. */
  public long oldVersions() {
    return histories.stream().mapToLong(history -> history.expired().size()).sum();
  }

  /** The space that was freed, over all histories. */
  public long bytesRemoved() {
    return histories.stream().mapToLong(Pruned::bytesRemoved).sum();
  }

  /**
   * One history's part.
   *
   * @param held versions that are old enough to expire, but that a ref holds
   * @param bytesRemoved of the deleted files and of the expired versions' own metadata
   * @param unverifiedFilesKept files that no version names, but that are too recent to delete
   */
  public record Pruned(
      String name,
      List<Version> expired,
      List<Version> held,
      List<UnreachedFile> deleted,
      long bytesRemoved,
      int unverifiedFilesKept,
      List<String> warnings) {
    public Pruned {
      expired = List.copyOf(expired);
      held = List.copyOf(held);
      deleted = List.copyOf(deleted);
      warnings = List.copyOf(warnings);
    }
  }
}

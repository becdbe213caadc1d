package io.laketender.core.report;

import io.laketender.core.plan.UnreachedFile;
import io.laketender.core.plan.Version;
import java.util.List;

/** The outcome of a cleanup. */
public record CleanupReport(boolean dryRun, List<Pruned> histories, List<Failure> failures) {
  public CleanupReport {
    histories = List.copyOf(histories);
    failures = List.copyOf(failures);
  }

  /**
   * One history's part.
   *
   * @param held versions that are old enough to expire, but that a ref holds
   * @param bytesRemoved of the deleted files and of the expired versions' own metadata
   * @param unverifiedKept files that no version names, but that are too recent to delete
   */
  public record Pruned(
      String name,
      List<Version> expired,
      List<Version> held,
      List<UnreachedFile> deleted,
      long bytesRemoved,
      int unverifiedKept,
      List<String> warnings) {
    public Pruned {
      expired = List.copyOf(expired);
      held = List.copyOf(held);
      deleted = List.copyOf(deleted);
      warnings = List.copyOf(warnings);
    }
  }
}

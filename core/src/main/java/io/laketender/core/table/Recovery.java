package io.laketender.core.table;

import io.laketender.core.option.Options;
import io.laketender.core.report.RepairReport;
import io.laketender.core.storage.Location;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * How one history is backed up and repaired. The executor copies and checks the files; the format
 * says which they are, and writes the metadata that names them.
 */
public interface Recovery {
  /** The target, if that is a folder of tables rather than this history itself. */
  default Optional<Location> enclosingFolder() {
    return Optional.empty();
  }

  /** Where a backup of the whole target keeps this history. */
  default Location within(Location backup) {
    return backup;
  }

  /**
   * Reads the history as it is now, for a backup into a folder that may hold an earlier one.
   * Changes nothing.
   */
  BackupPlan planBackup(Location destination, Options options);

  /** What {@code verify} checks and what only the backup can show to be lost. Changes nothing. */
  RepairPlan planRepair(Location backup, Options options);

  /** The checks of the files that the latest version needs. */
  List<Verifiable.FileCheck> latestFileChecks(Options options);

  /**
   * Commits a version that needs none of these files or, in a dry run, says what it would lack. It
   * deletes no file.
   */
  Dropped drop(Set<Location> damaged, Options options);

  /** A file of the history, and its place in a backup, where it has the same name. */
  record Copy(Verifiable.FileCheck check, Location inBackup) {
    public Location source() {
      return check.location();
    }
  }

  /**
   * What a repair looks at.
   *
   * @param metadata the files that are versions, which are put back last
   */
  record RepairPlan(List<Copy> files, List<Copy> metadata) {
    public RepairPlan {
      files = List.copyOf(files);
      metadata = List.copyOf(metadata);
    }
  }

  /** What is gone, and the versions that were committed for it. */
  record Dropped(List<RepairReport.Loss> losses, List<Long> committedVersions) {
    public Dropped {
      losses = List.copyOf(losses);
      committedVersions = List.copyOf(committedVersions);
    }
  }
}

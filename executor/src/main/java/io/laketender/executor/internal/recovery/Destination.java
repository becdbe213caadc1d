package io.laketender.executor.internal.recovery;

import io.laketender.core.LaketenderException;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.table.BackupPlan;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A folder that is to take a backup. It must be apart from the source, and be empty or the source's
 * own.
 */
record Destination(ObjectStore store, Location folder) {
  void requireApartFrom(Collection<Location> sourceFolders) {
    for (Location each : sourceFolders) {
      Location source = store.canonical(each);
      if (folder.isWithin(source) || source.isWithin(folder)) {
        throw refusal(
            "overlaps " + source + ", which holds files of the source",
            "back up to a folder outside it");
      }
    }
  }

  /** The record of this source's earlier backup, or a blank one if the folder is empty. */
  BackupRecord recordOf(String source) {
    Optional<BackupRecord> found = BackupRecord.read(store, folder);
    if (found.isEmpty()) {
      requireEmpty();
    } else if (!found.get().source().equals(source)) {
      throw refusal(
          "is a backup of " + found.get().source(), "give each source a folder of its own");
    }
    return found.orElseGet(() -> new BackupRecord(folder, source));
  }

  /**
   * The same, unless publishing this plan would hide or replace versions that only the folder has.
   */
  BackupRecord recordFor(BackupPlan plan) {
    BackupRecord record = recordOf(plan.source());
    if (plan.backedUpVersion().orElse(BackupRecord.NO_VERSION) > record.version()) {
      throw refusal("has been written to since it was backed up to", "back up to an empty folder");
    }
    if (plan.version() < record.version()) {
      throw refusal(
          "holds version %d, and the source only %d".formatted(record.version(), plan.version()),
          "if the source has lost files run repair --from, and if it was made anew back up to an"
              + " empty folder");
    }
    return record;
  }

  /** The size of each file that is there. */
  Map<Location, Long> sizes() {
    try (Stream<ObjectInfo> files = store.list(folder)) {
      return files.collect(Collectors.toMap(ObjectInfo::location, ObjectInfo::size));
    }
  }

  /** Whether a file is what a killed run was in the middle of writing. */
  static boolean isLeftover(Location file) {
    return file.name().startsWith(ObjectStore.STAGING_PREFIX);
  }

  private void requireEmpty() {
    if (!folder.path().isEmpty() && store.stat(folder).isPresent()) {
      throw refusal("is a file", "name a folder");
    }
    try (Stream<ObjectInfo> files = store.list(folder)) {
      if (!files.map(ObjectInfo::location).allMatch(Destination::isLeftover)) {
        throw refusal("is neither empty nor a backup", "name a new folder");
      }
    }
  }

  private LaketenderException refusal(String problem, String remedy) {
    return new LaketenderException("the destination %s %s; %s".formatted(folder, problem, remedy));
  }
}

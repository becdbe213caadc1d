package io.laketender.table.ducklake.internal.cleanup;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a CREATE TABLE leaves when its process dies: DuckLake's files in a folder of a known schema
 * that no table has. Another lake's tables on the same data path look alike, so they are told apart
 * by all that one statement could not have written.
 */
final class AbandonedTables {
  private static final Duration LONGEST_STATEMENT = Duration.ofDays(1);

  private final Set<Location> schemaFolders;
  private final Map<Location, List<ObjectInfo>> byFolder = new HashMap<>();

  AbandonedTables(Set<Location> schemaFolders) {
    this.schemaFolders = schemaFolders;
  }

  /** Takes a file that lies in no table's folder, if it lies where a new table's would. */
  boolean offer(ObjectInfo file) {
    Location folder = file.location().parent();
    while (folder.name().contains("=")) {
      folder = folder.parent();
    }
    if (!FileSurvey.hasDuckLakeName(file.location()) || !schemaFolders.contains(folder.parent())) {
      return false;
    }
    byFolder.computeIfAbsent(folder, unused -> new ArrayList<>()).add(file);
    return true;
  }

  List<ObjectInfo> files() {
    return byFolder.values().stream().flatMap(List::stream).toList();
  }

  /**
   * False as soon as one folder has been in use for longer, since that lake may own the others too.
   */
  boolean areLeftovers() {
    return byFolder.values().stream()
        .map(files -> files.stream().map(ObjectInfo::modified).sorted().toList())
        .allMatch(
            times -> !times.get(0).plus(LONGEST_STATEMENT).isBefore(times.get(times.size() - 1)));
  }
}

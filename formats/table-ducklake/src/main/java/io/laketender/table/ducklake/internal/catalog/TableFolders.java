package io.laketender.table.ducklake.internal.catalog;

import io.laketender.core.storage.Location;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/** The folders that DuckLake writes to: a table's own, and the partition folders below it. */
public final class TableFolders {
  private final Set<Location> folders;

  public TableFolders(Collection<Location> folders) {
    this.folders = Set.copyOf(folders);
  }

  public static boolean isPartitionFolder(Location folder, Location tableFolder) {
    return new TableFolders(List.of(tableFolder)).includes(folder);
  }

  public boolean includes(Location folder) {
    return folders.contains(folder) || (folder.name().contains("=") && includes(folder.parent()));
  }
}

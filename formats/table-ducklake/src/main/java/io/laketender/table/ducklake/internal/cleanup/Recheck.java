package io.laketender.table.ducklake.internal.cleanup;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.laketender.core.plan.UnreachedFile;
import io.laketender.core.storage.Location;
import io.laketender.table.ducklake.internal.catalog.DataPath;
import io.laketender.table.ducklake.internal.catalog.LakeTable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The catalog as it was last read while a cleanup deletes. */
final class Recheck {
  private final Inventory inventory;
  private final References reached;
  private final References scheduled;
  private final Map<Location, List<Long>> scheduledIds;
  private final Set<Location> foldersInUse;

  Recheck(Inventory inventory, Listing listing) {
    this.inventory = inventory;
    DataPath dataPath = inventory.dataPath();
    reached =
        new References(
            inventory, inventory.files().stream().map(Inventory.Registered::path), listing);
    scheduled =
        new References(
            inventory, inventory.scheduled().stream().map(Inventory.Scheduled::path), listing);
    scheduledIds =
        inventory.scheduled().stream()
            .collect(
                groupingBy(
                    file -> dataPath.resolve(file.path()),
                    mapping(Inventory.Scheduled::id, toList())));
    foldersInUse =
        Stream.concat(
                inventory.schemaFolders().stream(),
                inventory.tables().stream().map(LakeTable::folder))
            .map(folder -> listing.identity(dataPath.resolve(folder)))
            .collect(toSet());
  }

  long snapshot() {
    return inventory.latestSnapshot();
  }

  /** A file that is planned as scheduled must be so by now, and an orphan must still be unknown. */
  boolean confirms(UnreachedFile unreached) {
    Location file = unreached.file().location();
    return !reached.include(file) && scheduled.include(file) == unreached.verified();
  }

  /** The ids under which a file is on the list of those to delete. */
  Stream<Long> scheduledIds(Location file) {
    return scheduledIds.getOrDefault(file, List.of()).stream();
  }

  /** Up to the folder of a table or schema that exists, which a writer counts on being there. */
  Stream<Location> foldersAround(Location file) {
    Location root = inventory.dataPath().root();
    return Stream.iterate(
        file.parent(),
        folder -> folder.isWithin(root) && !folder.equals(root) && !foldersInUse.contains(folder),
        Location::parent);
  }
}

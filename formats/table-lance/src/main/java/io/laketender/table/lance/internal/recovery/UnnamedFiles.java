package io.laketender.table.lance.internal.recovery;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.table.Recovery;
import io.laketender.core.table.Verifiable;
import io.laketender.table.lance.internal.layout.Listings;
import io.laketender.table.lance.internal.layout.TableFolder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/**
 * The files that belong to some versions although no manifest need name them, and that only a
 * listing finds: the sidecars of blobs, and the contents of index folders.
 */
final class UnnamedFiles {
  private static final String DATA_SUFFIX = ".lance";
  private static final String SIDECAR_SUFFIX = ".blob";

  private UnnamedFiles() {}

  /**
   * Takes the {@link Relocation#places} of those versions, and lists each folder around them once.
   */
  static List<Recovery.Copy> inSource(ObjectStore store, Map<Location, Location> places) {
    List<Recovery.Copy> found = new ArrayList<>();
    Map<Location, Location> folders = folders(places);
    for (Location around : folders.keySet().stream().map(Location::parent).distinct().toList()) {
      for (ObjectInfo file : Listings.all(store, around)) {
        Location folder =
            around.resolve(file.location().relativeTo(around).replaceFirst("(?s)/.*", ""));
        Location place = folders.get(folder);
        if (place != null
            && !folder.equals(file.location())
            && belongs(file.location(), folder, places)) {
          found.add(copyOf(file, place.resolve(file.location().relativeTo(folder))));
        }
      }
    }
    return found;
  }

  /** A file that has no check but its size. */
  static Recovery.Copy copyOf(ObjectInfo file, Location place) {
    return new Recovery.Copy(
        new Verifiable.FileCheck(file.location(), OptionalLong.of(file.size()), context -> {}),
        place);
  }

  private static boolean belongs(Location file, Location folder, Map<Location, Location> places) {
    return !file.name().startsWith(ObjectStore.STAGING_PREFIX)
        && (places.containsKey(folder) || file.name().endsWith(SIDECAR_SUFFIX));
  }

  /** Each index folder, and the folder that each data file would have its sidecars in. */
  private static Map<Location, Location> folders(Map<Location, Location> places) {
    Map<Location, Location> folders = new HashMap<>();
    places.forEach(
        (from, to) -> {
          if (!to.parent().name().equals(TableFolder.DELETIONS)) {
            folders.put(stem(from), stem(to));
          }
        });
    return folders;
  }

  private static Location stem(Location file) {
    String name = file.name();
    return name.endsWith(DATA_SUFFIX)
        ? file.parent().resolve(name.substring(0, name.length() - DATA_SUFFIX.length()))
        : file;
  }
}

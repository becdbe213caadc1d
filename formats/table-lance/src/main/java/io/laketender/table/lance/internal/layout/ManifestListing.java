package io.laketender.table.lance.internal.layout;

import io.laketender.core.LaketenderException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * What one listing found in a branch's {@code _versions} folder.
 *
 * @param versions the manifests of its history, by version
 * @param detached manifests outside the history, which no retention covers
 * @param others whatever else lies there
 */
public record ManifestListing(
    TableFolder table,
    NavigableMap<Long, ObjectInfo> versions,
    ManifestNaming naming,
    List<ObjectInfo> detached,
    List<ObjectInfo> others) {
  private static final Pattern DETACHED = Pattern.compile("d[0-9]+\\.manifest");

  /** Lists the manifests of a table, which must have at least one. */
  public static ManifestListing of(ObjectStore store, TableFolder table) {
    Location folder = table.folder(TableFolder.VERSIONS);
    NavigableMap<Long, ObjectInfo> versions = new TreeMap<>();
    Set<ManifestNaming> namings = new HashSet<>();
    List<ObjectInfo> detached = new ArrayList<>();
    List<ObjectInfo> others = new ArrayList<>();
    for (ObjectInfo file : Listings.all(store, folder)) {
      String name = file.location().relativeTo(folder);
      Optional<ManifestNaming> naming = ManifestNaming.of(name);
      if (naming.isPresent()) {
        namings.add(naming.get());
        versions.put(naming.get().version(name), file);
      } else {
        (DETACHED.matcher(name).matches() ? detached : others).add(file);
      }
    }
    if (versions.isEmpty()) {
      throw new LaketenderException(
          table + " is not a Lance dataset: it has no manifest in _versions; check the path");
    }
    if (namings.size() > 1) {
      throw new UnsupportedTableException(
          table + " mixes both ways of naming manifests; finish that migration with Lance");
    }
    return new ManifestListing(table, versions, namings.iterator().next(), detached, others);
  }

  /** Whether a file is a manifest of some table, judged by its name and folder. */
  public static boolean isManifest(Location file) {
    return file.parent().name().equals(TableFolder.VERSIONS)
        && (ManifestNaming.of(file.name()).isPresent() || DETACHED.matcher(file.name()).matches());
  }

  public long latestVersion() {
    return versions.lastKey();
  }

  public ObjectInfo latest() {
    return versions.lastEntry().getValue();
  }
}

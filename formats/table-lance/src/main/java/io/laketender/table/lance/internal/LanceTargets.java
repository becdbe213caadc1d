package io.laketender.table.lance.internal;

import io.laketender.core.LaketenderException;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.table.Environment;
import io.laketender.core.table.ManifestStore;
import io.laketender.table.lance.index.IndexMaintainer;
import io.laketender.table.lance.internal.cleanup.Clones;
import io.laketender.table.lance.internal.layout.ManifestListing;
import io.laketender.table.lance.internal.layout.Refs;
import io.laketender.table.lance.internal.layout.TableFolder;
import io.laketender.table.lance.internal.recovery.LanceRecovery;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Finds the datasets at a location, which is one dataset or a LanceDB folder of them. */
public final class LanceTargets {
  private static final String TABLE_SUFFIX = ".lance";

  private final Environment environment;
  private final IndexMaintainer maintainer;
  private final ObjectStore store;
  private final Clones clones;

  public LanceTargets(Environment environment, IndexMaintainer maintainer) {
    this.maintainer = maintainer;
    this.environment = environment;
    this.store = environment.store();
    this.clones = new Clones(environment);
  }

  public List<ManifestStore> open(Location target) {
    if (holdsManifest(target)) {
      return List.of(dataset(target, nameOf(target), Optional.empty()));
    }
    List<ManifestStore> tables = tablesIn(target);
    if (tables.isEmpty()) {
      throw new LaketenderException(
          target
              + whyNot(target)
              + "; name a Lance dataset or a folder of *.lance tables, or put ducklake: before a"
              + " catalog");
    }
    return tables;
  }

  private List<ManifestStore> tablesIn(Location database) {
    Set<Location> folders = store.listFolders(database);
    SortedMap<Location, String> names = new TreeMap<>();
    folders.stream()
        .filter(folder -> folder.name().endsWith(TABLE_SUFFIX))
        .forEach(folder -> names.put(folder, nameOf(folder)));
    List<ManifestStore> tables = new ArrayList<>();
    Location list = database.resolve(Namespaces.DATASET);
    if (folders.contains(list) && holdsManifest(list)) {
      try {
        names.putAll(listedTables(list, folders));
        names.put(list, Namespaces.DATASET);
      } catch (LaketenderException e) {
        tables.add(new UnlistedTables(list, e));
      }
    }
    names.forEach(
        (folder, name) ->
            tables.add(
                dataset(
                    folder,
                    name,
                    Optional.of(new LanceRecovery.Listed(database, folder.relativeTo(database))))));
    return tables;
  }

  /** A listed table may be only declared so far, or lie behind a symbolic link, like any other. */
  private Map<Location, String> listedTables(Location list, Set<Location> folders) {
    Map<Location, String> names = new HashMap<>();
    Namespaces.tablesByPath(store, list)
        .forEach((path, id) -> names.put(list.parent().resolve(path), id));
    names.keySet().removeIf(table -> !isInAny(folders, table) || !holdsManifest(table));
    return names;
  }

  private static boolean isInAny(Set<Location> folders, Location table) {
    return folders.contains(table) || folders.stream().anyMatch(table::isWithin);
  }

  private static String nameOf(Location dataset) {
    String name = dataset.name();
    return name.endsWith(TABLE_SUFFIX)
        ? name.substring(0, name.length() - TABLE_SUFFIX.length())
        : name;
  }

  private ManifestStore dataset(
      Location location, String table, Optional<LanceRecovery.Listed> listed) {
    return new LanceManifestStore(
        environment, maintainer, clones, table, folderAt(store.canonical(location)), listed);
  }

  /** A branch's folder looks like a table, but the tags that hold its versions lie further up. */
  private TableFolder folderAt(Location location) {
    for (Location above = location.parent(); !above.path().isEmpty(); above = above.parent()) {
      if (above.name().equals(TableFolder.BRANCH_TREE)
          && Refs.hasBranch(store, above.parent(), location.relativeTo(above))) {
        return new TableFolder(above.parent(), location.relativeTo(above));
      }
    }
    return TableFolder.main(location);
  }

  private boolean holdsManifest(Location location) {
    try (Stream<ObjectInfo> files = store.list(location.resolve(TableFolder.VERSIONS))) {
      return files.anyMatch(file -> ManifestListing.isManifest(file.location()));
    }
  }

  private String whyNot(Location target) {
    if (!target.path().isEmpty() && store.stat(target).isPresent()) {
      return " is a file";
    }
    try (Stream<ObjectInfo> files = store.list(target)) {
      return files.findAny().isPresent()
          ? " has no manifest in _versions"
          : " does not exist or is empty";
    }
  }
}

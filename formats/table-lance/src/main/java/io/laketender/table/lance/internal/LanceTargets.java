package io.laketender.table.lance.internal;

import io.laketender.core.LaketenderException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.table.Environment;
import io.laketender.core.table.ManifestStore;
import io.laketender.table.lance.index.IndexMaintainer;
import io.laketender.table.lance.internal.layout.ManifestListing;
import io.laketender.table.lance.internal.layout.Refs;
import io.laketender.table.lance.internal.layout.TableFolder;
import java.util.List;
import java.util.stream.Stream;

/** Finds the datasets at a location, which is one dataset or a LanceDB folder of them. */
public final class LanceTargets {
  private static final String TABLE_SUFFIX = ".lance";

  private final Environment environment;
  private final IndexMaintainer maintainer;
  private final ObjectStore store;

  public LanceTargets(Environment environment, IndexMaintainer maintainer) {
    this.maintainer = maintainer;
    this.environment = environment;
    this.store = environment.store();
  }

  public List<ManifestStore> open(Location target) {
    if (target.scheme().endsWith("+ddb")) {
      throw new UnsupportedTableException(
          target
              + " commits through DynamoDB, where a direct commit could be overwritten; maintain"
              + " it with Lance");
    }
    if (holdsManifest(target)) {
      return List.of(dataset(target));
    }
    List<ManifestStore> tables =
        store.listFolders(target).stream()
            .filter(folder -> folder.name().endsWith(TABLE_SUFFIX))
            .sorted()
            .map(this::dataset)
            .toList();
    if (tables.isEmpty()) {
      throw new LaketenderException(
          target
              + whyNot(target)
              + "; name a Lance dataset or a folder of *.lance tables, or put ducklake: before a"
              + " catalog");
    }
    return tables;
  }

  private ManifestStore dataset(Location location) {
    String name = location.name();
    String table =
        name.endsWith(TABLE_SUFFIX)
            ? name.substring(0, name.length() - TABLE_SUFFIX.length())
            : name;
    return new LanceManifestStore(
        environment, maintainer, table, folderAt(store.canonical(location)));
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

package io.laketender.table.lance.internal.recovery;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.table.lance.internal.layout.ManifestFile;
import io.laketender.table.lance.internal.layout.ManifestListing;
import io.laketender.table.lance.internal.layout.Refs;
import io.laketender.table.lance.internal.layout.TableFolder;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds a table's branches and their manifests, of which a backup or a damaged table may have none.
 */
final class Branches {
  private Branches() {}

  /** The main branch first. */
  static List<TableFolder> of(Location root, Refs refs) {
    return Stream.concat(
            Stream.of(TableFolder.MAIN_BRANCH), refs.branches().stream().map(Refs.Ref::name))
        .map(name -> new TableFolder(root, name))
        .toList();
  }

  static NavigableMap<Long, ObjectInfo> versions(ObjectStore store, TableFolder branch) {
    try (Stream<ObjectInfo> files = store.list(branch.folder(TableFolder.VERSIONS))) {
      if (files.noneMatch(file -> ManifestListing.isManifest(file.location()))) {
        return new TreeMap<>();
      }
    }
    return new TreeMap<>(ManifestListing.of(store, branch).versions());
  }

  /** A manifest, unless it is gone or damaged. */
  static Optional<ManifestFile> read(ObjectStore store, @Nullable ObjectInfo manifest) {
    return Optional.ofNullable(manifest).flatMap(file -> ManifestFile.readIfSound(store, file));
  }

  /** Whether two manifests, perhaps of a table and of its copy, stem from the same commit. */
  static boolean areOneCommit(ManifestFile one, ManifestFile other) {
    return one.committed().equals(other.committed())
        && one.manifest().getTransactionFile().equals(other.manifest().getTransactionFile());
  }
}

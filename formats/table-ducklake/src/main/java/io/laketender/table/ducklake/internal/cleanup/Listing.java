package io.laketender.table.ducklake.internal.cleanup;

import static java.util.stream.Collectors.toMap;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The files below the data path, and the one name that all spellings of a file share. */
final class Listing {
  private final ObjectStore store;
  private final Location root;
  private final Location canonicalRoot;
  private final Map<Location, ObjectInfo> listed;
  private final Map<Location, Optional<ObjectInfo>> unlisted = new HashMap<>();
  private final Map<Location, Location> identities = new HashMap<>();

  Listing(ObjectStore store, Location root) {
    this.store = store;
    this.root = root;
    canonicalRoot = store.canonical(root);
    try (Stream<ObjectInfo> files = store.list(root)) {
      listed = files.collect(toMap(ObjectInfo::location, file -> file, (first, again) -> again));
    }
  }

  Collection<ObjectInfo> files() {
    return listed.values();
  }

  /**
   * The location under which a file is listed, or would be; for one elsewhere, its canonical one.
   */
  Location identity(Location file) {
    return listed.containsKey(file) ? file : identities.computeIfAbsent(file, this::respell);
  }

  boolean isWithinDataPath(Location file) {
    return file.isWithin(root) || identity(file).isWithin(root);
  }

  Optional<ObjectInfo> find(Location file) {
    return Optional.ofNullable(listed.get(file))
        .or(() -> unlisted.computeIfAbsent(file, store::stat));
  }

  private Location respell(Location file) {
    Location canonical = store.canonical(file);
    return canonical.isWithin(canonicalRoot)
        ? root.resolve(canonical.relativeTo(canonicalRoot))
        : canonical;
  }
}

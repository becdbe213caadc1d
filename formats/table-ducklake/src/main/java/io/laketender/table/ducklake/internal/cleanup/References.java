package io.laketender.table.ducklake.internal.cleanup;

import io.laketender.core.storage.Location;
import io.laketender.table.ducklake.internal.catalog.StoredPath;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;

/** The files that some rows of the catalog name, under any spelling. */
final class References {
  private final Listing listing;
  private final Set<Location> identities = new HashSet<>();
  private final Set<String> names;

  References(Inventory inventory, Stream<StoredPath> paths, Listing listing) {
    this.listing = listing;
    names = new HashSet<>(inventory.unplacedNames());
    paths
        .map(inventory.dataPath()::resolve)
        .forEach(
            file -> {
              identities.add(listing.identity(file));
              // DuckLake's own names are unique, which guards against aliases that no store knows
              // of.
              if (FileSurvey.hasDuckLakeName(file)) {
                names.add(file.name());
              }
            });
  }

  boolean include(Location file) {
    return names.contains(file.name()) || identities.contains(listing.identity(file));
  }
}

package io.laketender.table.lance.internal.layout;

import io.laketender.core.DamagedFileException;
import io.laketender.core.LaketenderException;
import io.laketender.core.storage.ObjectStore;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.Manifest;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** The newest version of a table, and the listing that it was found in. */
public record TableHead(ManifestListing listing, ManifestFile file) {
  private static final int ATTEMPTS = 5;

  /** The newest version, with row counts that can be relied on. */
  public static TableHead read(ObjectStore store, TableFolder table) {
    TableHead stored = readAsStored(store, table);
    return new TableHead(stored.listing, RowCounts.corrected(store, table.location(), stored.file));
  }

  /** The same for a caller that needs no row counts, which are costly to find in an old table. */
  public static TableHead readAsStored(ObjectStore store, TableFolder table) {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      ManifestListing listing = ManifestListing.of(store, table);
      // What was listed as the newest can be overtaken and cleaned up before it is read.
      Optional<ManifestFile> file =
          Listings.unlessMissing(() -> ManifestFile.read(store, listing.latest()));
      if (file.isPresent()) {
        return checked(listing, file.get());
      }
    }
    throw new LaketenderException(
        table + " loses its newest manifest as soon as it is listed; stop other cleanups first");
  }

  public Manifest manifest() {
    return file.manifest();
  }

  public long version() {
    return file.version();
  }

  private static TableHead checked(ManifestListing listing, ManifestFile file) {
    if (file.version() != listing.latestVersion()) {
      throw new DamagedFileException(
          file.location(),
          "it holds version %d, not %d".formatted(file.version(), listing.latestVersion()));
    }
    Set<Long> ids = new HashSet<>();
    for (DataFragment fragment : file.manifest().getFragmentsList()) {
      if (!ids.add(fragment.getId())) {
        throw new DamagedFileException(
            file.location(), "it has two fragments with the id " + fragment.getId());
      }
    }
    return new TableHead(listing, file);
  }
}

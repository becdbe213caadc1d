package io.laketender.table.lance.internal.layout;

import io.laketender.core.LaketenderException;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;

/**
 * Takes back a version that won its number only because a cleanup had freed it. While a commit
 * stalls, other writers can use that number and the next, and a short retention can expire the
 * first. The put then succeeds, but the table has gone on without it.
 */
public record StaleVersion(ObjectStore store, TableFolder table, long version) {
  /**
   * Whether the version was stale and is now gone.
   *
   * @param showsChange whether a later version has any of what this one changed
   */
  public boolean withdrawUnlessAnyLater(Predicate<ManifestFile> showsChange) {
    try {
      ManifestListing listing = ManifestListing.of(store, table);
      ObjectInfo ours = listing.versions().get(version);
      Collection<ObjectInfo> later = listing.versions().tailMap(version, false).values();
      // The store's times alone could mislead, and a wrong verdict would cost the new files.
      return ours != null
          && later.stream().anyMatch(manifest -> manifest.modified().isBefore(ours.modified()))
          && later.stream().map(file -> ManifestFile.read(store, file)).noneMatch(showsChange)
          && store.delete(List.of(ours.location())).isEmpty();
    } catch (LaketenderException e) {
      // In doubt the commit stands, which keeps its files.
      return false;
    }
  }

  /** Why the commit has to be made again. */
  public String conflict() {
    return "version " + version + " was committed and expired meanwhile";
  }
}

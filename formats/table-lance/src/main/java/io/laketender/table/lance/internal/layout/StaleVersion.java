package io.laketender.table.lance.internal.layout;

import io.laketender.core.LaketenderException;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.table.CommitOutcome;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Takes back a version that won its number only because a cleanup had freed it. While a commit
 * stalls, other writers can use that number and the next, and a short retention can expire the
 * first. The put then succeeds, but the table has gone on without it.
 */
public record StaleVersion(ObjectStore store, TableFolder table, long version) {

  /**
   * How the commit that wrote this version ended: conflicted if it was stale and is now gone, and
   * unknown if the store fails before that is clear.
   *
   * @param showsChange whether a later version has any of what this one changed
   */
  public CommitOutcome outcome(Predicate<ManifestFile> showsChange) {
    try {
      ManifestListing listing = ManifestListing.of(store, table);
      Collection<ObjectInfo> later = listing.versions().tailMap(version, false).values();
      // The store's times alone could mislead, and a wrong verdict would cost the new files.
      if (mayBeStale(listing, later)
          && later.stream().map(file -> ManifestFile.read(store, file)).noneMatch(showsChange)) {
        return withdraw(listing);
      }
      LatestManifest.refresh(store, listing);
      return new CommitOutcome.Committed(version, false);
    } catch (LaketenderException e) {
      return new CommitOutcome.Unknown(e);
    }
  }

  private boolean mayBeStale(ManifestListing listing, Collection<ObjectInfo> later) {
    ObjectInfo ours = listing.versions().get(version);
    if (ours == null) {
      return !later.isEmpty();
    }
    // Times can be as coarse as seconds. A tie counts if a cleanup took the version before ours.
    boolean tieCounts = !listing.versions().containsKey(version - 1);
    return later.stream()
        .map(ObjectInfo::modified)
        .anyMatch(
            time -> time.isBefore(ours.modified()) || (tieCounts && time.equals(ours.modified())));
  }

  private CommitOutcome withdraw(ManifestListing listing) {
    List<Location> ours =
        Stream.ofNullable(listing.versions().get(version)).map(ObjectInfo::location).toList();
    return store.delete(ours).values().stream()
        .findAny()
        .<CommitOutcome>map(CommitOutcome.Unknown::new)
        .orElse(
            new CommitOutcome.Conflicted(
                "version " + version + " was committed and expired meanwhile"));
  }
}

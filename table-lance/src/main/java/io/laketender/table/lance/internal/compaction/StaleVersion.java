package io.laketender.table.lance.internal.compaction;

import io.laketender.core.LaketenderException;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.table.Environment;
import io.laketender.table.lance.internal.layout.ManifestLedger;
import io.laketender.table.lance.internal.layout.ManifestListing;
import io.laketender.table.lance.internal.layout.TableFolder;
import io.laketender.table.lance.internal.proto.DataFragment;
import io.laketender.table.lance.internal.proto.FileEntry;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Takes back a version that won its number only because a cleanup had freed it. While a commit
 * stalls, other writers can use that number and the next, and a short retention can expire the
 * first. The put then succeeds, but the table has gone on without it.
 */
record StaleVersion(Environment environment, TableFolder table, long version) {
  /** Whether the version, which added these fragments, was stale and is now gone. */
  boolean withdraw(List<DataFragment> added) {
    try {
      ManifestListing listing = ManifestListing.of(environment.store(), table);
      ObjectInfo ours = listing.versions().get(version);
      Collection<ObjectInfo> later = listing.versions().tailMap(version, false).values();
      // The store's times alone could mislead, and a wrong verdict would cost the new files.
      return ours != null
          && later.stream().anyMatch(manifest -> manifest.modified().isBefore(ours.modified()))
          && noneNames(later, added)
          && environment.store().delete(List.of(ours.location())).isEmpty();
    } catch (LaketenderException e) {
      // In doubt the commit stands, which keeps its files.
      return false;
    }
  }

  private boolean noneNames(Collection<ObjectInfo> manifests, List<DataFragment> added) {
    ManifestLedger ledger = new ManifestLedger(environment.store(), environment.io());
    if (!ledger.load(manifests)) {
      return false;
    }
    Set<String> named = new HashSet<>();
    ledger.forEachFragment(
        manifest -> true,
        (manifest, fragment) -> fragment.getFilesList().forEach(file -> named.add(file.getPath())));
    return added.stream()
        .flatMap(fragment -> fragment.getFilesList().stream())
        .map(FileEntry::getPath)
        .noneMatch(named::contains);
  }
}

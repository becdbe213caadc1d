package io.laketender.table.lance.internal.cleanup;

import static java.util.stream.Collectors.toSet;

import io.laketender.core.LaketenderException;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.table.Environment;
import io.laketender.table.lance.internal.layout.ManifestCache;
import io.laketender.table.lance.internal.layout.ManifestListing;
import io.laketender.table.lance.internal.layout.ManifestSummary;
import io.laketender.table.lance.internal.layout.Refs;
import io.laketender.table.lance.internal.layout.TableFolder;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What the manifests of a branch reach, and what those of all other branches do. Branches are found
 * by listing as well as by their refs, since Lance writes a branch's first manifest before its ref.
 */
final class Reach {
  private static final int ATTEMPTS = 5;

  private final ObjectStore store;
  private final Executor io;
  private final TableFolder table;
  private final ManifestCache history;
  private final ManifestCache bystanders;

  Reach(Environment environment, TableFolder table) {
    this.store = environment.store();
    this.io = environment.io();
    this.table = table;
    this.history = new ManifestCache(store, io);
    this.bystanders = new ManifestCache(store, io);
  }

  /** Reads the manifests that are new, and returns the listing of the branch's own. */
  ManifestListing refresh() {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      ManifestListing listing = ManifestListing.of(store, table);
      if (history.load(listing.versions().values()) && bystanders.load(bystanders(listing))) {
        return listing;
      }
    }
    throw new LaketenderException(
        table + " keeps losing manifests while they are read; let the other cleanup finish first");
  }

  /** The manifests of the branch's own history. */
  ManifestCache history() {
    return history;
  }

  /** Grows whenever {@link #refresh} finds something new. */
  int manifestsRead() {
    return history.size() + bystanders.size();
  }

  /** The names that the chosen manifests of the history reach, or any other manifest does. */
  Set<String> protectedNames(Predicate<ManifestSummary> chosen) {
    Set<String> names = new HashSet<>();
    NamedFile.forEach(history, chosen, (manifest, file) -> names.add(file.name()));
    NamedFile.forEach(bystanders, manifest -> true, (manifest, file) -> names.add(file.name()));
    return names;
  }

  /** The names in the branch's own folders that its history is known to have committed. */
  Set<String> committedNames() {
    Set<String> names = new HashSet<>();
    NamedFile.forEach(
        history,
        manifest -> true,
        (manifest, file) -> {
          if (file.own()) {
            names.add(file.path());
          }
        });
    return names;
  }

  private List<ObjectInfo> bystanders(ManifestListing listing) {
    Set<ObjectInfo> manifests = new HashSet<>(manifestsBelow(table.branchTree()));
    Set<Location> found = manifests.stream().map(file -> file.location().parent()).collect(toSet());
    // A listing does not follow symbolic links, so the refs may know of more.
    for (Refs.Ref branch : Refs.readBranches(store, io, table.root())) {
      Location versions = new TableFolder(table.root(), branch.name()).folder(TableFolder.VERSIONS);
      if (!found.contains(versions)) {
        manifests.addAll(manifestsBelow(versions));
      }
    }
    Location own = table.folder(TableFolder.VERSIONS);
    manifests.removeIf(file -> file.location().parent().equals(own));
    manifests.addAll(listing.detached());
    return manifests.stream().sorted(Comparator.comparing(file -> file.location().path())).toList();
  }

  private List<ObjectInfo> manifestsBelow(Location folder) {
    try (Stream<ObjectInfo> files = store.list(folder)) {
      return files.filter(file -> ManifestListing.isManifest(file.location())).toList();
    }
  }
}

package io.laketender.table.lance.internal.cleanup;

import static java.util.stream.Collectors.toSet;

import io.laketender.core.DamagedFileException;
import io.laketender.core.LaketenderException;
import io.laketender.core.concurrent.Workers;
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
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What the manifests of a branch reach, and what those of all other branches and of its shallow
 * clones do. Branches are found by listing as well as by their refs, since Lance writes a branch's
 * first manifest before its ref.
 */
final class ReachableFiles {
  private static final int ATTEMPTS = 5;

  private final ObjectStore store;
  private final Workers io;
  private final TableFolder table;
  private final Clones clones;
  private final Map<ObjectInfo, DamagedFileException> damaged = new HashMap<>();
  private List<Location> cloneFolders = List.of();
  private final ManifestCache history;
  private final ManifestCache bystanders;

  ReachableFiles(Environment environment, TableFolder table, Clones clones) {
    this.clones = clones;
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
      List<ObjectInfo> past =
          List.copyOf(listing.versions().headMap(listing.latestVersion()).values());
      if (loadDespiteDamage(past)
          && history.load(List.of(listing.latest()))
          && bystanders.load(bystanders(listing))) {
        return listing;
      }
    }
    throw new LaketenderException(
        table + " keeps losing manifests while they are read; let the other cleanup finish first");
  }

  /** Looks for shallow clones beside the table, and reads their manifests from now on. */
  void includeClones(Consumer<String> warnings) {
    cloneFolders = clones.of(table.root(), warnings);
    if (!cloneFolders.isEmpty()) {
      refresh();
    }
  }

  /** The past manifests of the branch that cannot be read. What they name is unknown. */
  Map<ObjectInfo, DamagedFileException> damaged() {
    return damaged;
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

  /** Halves a list that fails until the damaged manifests stand alone. */
  private boolean loadDespiteDamage(List<ObjectInfo> manifests) {
    List<ObjectInfo> files = manifests.stream().filter(file -> !damaged.containsKey(file)).toList();
    try {
      return history.load(files);
    } catch (DamagedFileException e) {
      if (files.size() == 1) {
        damaged.put(files.get(0), e);
        return true;
      }
      int half = files.size() / 2;
      return loadDespiteDamage(files.subList(0, half))
          && loadDespiteDamage(files.subList(half, files.size()));
    }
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
    for (Location clone : cloneFolders) {
      manifests.addAll(manifestsBelow(clone.resolve(TableFolder.VERSIONS)));
      manifests.addAll(manifestsBelow(TableFolder.main(clone).branchTree()));
    }
    return manifests.stream().sorted(Comparator.comparing(file -> file.location().path())).toList();
  }

  private List<ObjectInfo> manifestsBelow(Location folder) {
    try (Stream<ObjectInfo> files = store.list(folder)) {
      return files.filter(file -> ManifestListing.isManifest(file.location())).toList();
    }
  }
}

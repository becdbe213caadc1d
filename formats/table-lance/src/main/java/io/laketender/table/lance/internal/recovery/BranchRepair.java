package io.laketender.table.lance.internal.recovery;

import static java.util.Objects.requireNonNull;

import io.laketender.core.DamagedFileException;
import io.laketender.core.LaketenderException;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.StorageException;
import io.laketender.core.table.Environment;
import io.laketender.core.table.Recovery;
import io.laketender.core.table.Verifiable;
import io.laketender.table.lance.internal.layout.FilePaths;
import io.laketender.table.lance.internal.layout.Listings;
import io.laketender.table.lance.internal.layout.ManifestCache;
import io.laketender.table.lance.internal.layout.ManifestFile;
import io.laketender.table.lance.internal.layout.Refs;
import io.laketender.table.lance.internal.layout.TableFolder;
import io.laketender.table.lance.proto.Manifest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * What a repair looks at in one branch.
 *
 * <p>A manifest that is missing looks like one that has expired. It is lost for certain only if a
 * tag names it, or if the backup shows that the history went on beyond what is now its end.
 */
final class BranchRepair {
  private final Environment environment;
  private final ObjectStore store;
  private final TableFolder branch;
  private final Relocation relocation;
  private final Refs refs;
  private final NavigableMap<Long, ObjectInfo> present;
  private final NavigableMap<Long, ObjectInfo> backedUp;

  BranchRepair(Environment environment, TableFolder branch, Location backup, Refs refs) {
    this.environment = environment;
    this.store = environment.store();
    this.branch = branch;
    this.relocation = new Relocation(store, branch, backup);
    this.refs = refs;
    this.backedUp = Branches.versions(store, relocation.copy());
    Map<String, ObjectInfo> originals = new HashMap<>();
    Listings.all(store, relocation.originals())
        .forEach(file -> originals.put(file.location().name(), file));
    backedUp.replaceAll((version, file) -> originals.getOrDefault(file.location().name(), file));
    this.present = Branches.versions(store, branch);
  }

  Recovery.RepairPlan plan(boolean decodes) {
    NavigableMap<Long, ObjectInfo> readable = new TreeMap<>(present);
    ManifestCache manifests = loadWithoutDamaged(readable);
    Set<Long> unsound = new TreeSet<>(present.keySet());
    unsound.removeAll(readable.keySet());
    unsound.addAll(lostVersions(readable));
    if (!unsound.isEmpty() && !backedUp.isEmpty() && !isOfThisTable(readable)) {
      throw new LaketenderException(
          "%s is a backup of another table than %s; name the folder that this one was backed up to"
              .formatted(relocation.copy(), branch));
    }
    // The files of the versions that come back are checked too.
    unsound.stream()
        .map(backedUp::get)
        .filter(copy -> Branches.read(store, copy).isPresent())
        .forEach(copy -> manifests.load(List.of(copy)));

    Map<Location, Location> places = relocation.places(manifests);
    List<Recovery.Copy> files = new ArrayList<>();
    for (Verifiable.FileCheck check : FileChecks.ofFiles(branch, manifests, decodes)) {
      files.add(new Recovery.Copy(check, Relocation.placeOf(check.location(), places)));
    }
    files.addAll(unlistedIndexFiles(manifests, places));
    return new Recovery.RepairPlan(files, unsound.stream().map(this::manifest).toList());
  }

  /** Removes from {@code versions} those whose manifest is damaged. */
  private ManifestCache loadWithoutDamaged(NavigableMap<Long, ObjectInfo> versions) {
    ManifestCache manifests = new ManifestCache(store, environment.io());
    try {
      manifests.load(versions.values());
    } catch (DamagedFileException e) {
      versions.values().removeIf(file -> Branches.read(store, file).isEmpty());
      manifests.load(versions.values());
    }
    return manifests;
  }

  private Set<Long> lostVersions(NavigableMap<Long, ObjectInfo> readable) {
    Set<Long> lost = new TreeSet<>();
    refs.tags().stream()
        .filter(tag -> tag.branch().equals(branch.branch()))
        .forEach(tag -> lost.add(tag.version()));
    // A writer may have gone on from the shortened history, whose rows a later version would hide.
    Instant lastCommit =
        readable.isEmpty()
            ? Instant.MIN
            : Branches.read(store, readable.lastEntry().getValue())
                .map(ManifestFile::committed)
                .orElse(Instant.MAX);
    backedUp
        .tailMap(present.isEmpty() ? 0 : present.lastKey(), false)
        .forEach(
            (version, copy) -> {
              if (Branches.read(store, copy)
                  .filter(later -> !later.committed().isBefore(lastCommit))
                  .isPresent()) {
                lost.add(version);
              }
            });
    lost.retainAll(backedUp.keySet());
    lost.removeAll(present.keySet());
    return lost;
  }

  /** Manifests have the same names in every table, unlike the files that they name. */
  private boolean isOfThisTable(NavigableMap<Long, ObjectInfo> readable) {
    for (Map.Entry<Long, ObjectInfo> copy : backedUp.descendingMap().entrySet()) {
      Optional<ManifestFile> own = Branches.read(store, readable.get(copy.getKey()));
      Optional<ManifestFile> other = own.flatMap(unused -> Branches.read(store, copy.getValue()));
      if (other.isPresent()) {
        return Branches.areOneCommit(own.orElseThrow(), other.get());
      }
    }
    return backedUp.descendingMap().values().stream()
        .flatMap(copy -> Branches.read(store, copy).stream())
        .anyMatch(this::namesAFileHere);
  }

  private boolean namesAFileHere(ManifestFile file) {
    Manifest manifest = file.manifest();
    FilePaths paths = new FilePaths(branch.location(), manifest);
    Stream<Location> data =
        manifest.getFragmentsList().stream()
            .flatMap(each -> each.getFilesList().stream())
            .map(paths::of)
            .filter(each -> each.isWithin(branch.root()));
    Location transaction =
        branch.folder(TableFolder.TRANSACTIONS).resolve(manifest.getTransactionFile());
    return Stream.concat(Stream.of(transaction), data)
        .anyMatch(each -> store.stat(each).isPresent());
  }

  private Recovery.Copy manifest(long version) {
    ObjectInfo copy = backedUp.get(version);
    String name = requireNonNull(present.getOrDefault(version, copy)).location().name();
    Location file = branch.folder(TableFolder.VERSIONS).resolve(name);
    Verifiable.FileCheck check =
        new Verifiable.FileCheck(
            file,
            OptionalLong.empty(),
            context ->
                ManifestFile.read(
                    context.store(),
                    context.store().stat(file).orElseThrow(() -> StorageException.notFound(file))));
    return new Recovery.Copy(
        check,
        copy == null
            ? relocation.copy().folder(TableFolder.VERSIONS).resolve(name)
            : copy.location());
  }

  /** Older releases do not list the files of an index, so only the backup knows them. */
  private List<Recovery.Copy> unlistedIndexFiles(
      ManifestCache manifests, Map<Location, Location> places) {
    List<Recovery.Copy> files = new ArrayList<>();
    Set<Location> folders = new TreeSet<>();
    manifests
        .manifests()
        .forEach(
            summary ->
                summary.indexes().stream()
                    .filter(index -> index.getFilesCount() == 0)
                    .forEach(
                        index ->
                            folders.add(
                                new FilePaths(branch.location(), summary.layout())
                                    .folderOf(index))));
    for (Location folder : folders) {
      Location place = Relocation.placeOf(folder, places);
      for (ObjectInfo copy : Listings.all(store, place)) {
        if (!copy.location().name().startsWith(ObjectStore.STAGING_PREFIX)) {
          // Its size proves nothing, since the copy may be the one that is cut short.
          Location file = folder.resolve(copy.location().relativeTo(place));
          files.add(
              new Recovery.Copy(
                  new Verifiable.FileCheck(file, OptionalLong.empty(), context -> {}),
                  copy.location()));
        }
      }
    }
    return files;
  }
}

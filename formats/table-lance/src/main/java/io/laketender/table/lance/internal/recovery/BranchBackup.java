package io.laketender.table.lance.internal.recovery;

import io.laketender.core.LaketenderException;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.StorageException;
import io.laketender.core.table.Environment;
import io.laketender.core.table.Recovery;
import io.laketender.core.table.Verifiable;
import io.laketender.table.lance.internal.layout.Listings;
import io.laketender.table.lance.internal.layout.ManifestCache;
import io.laketender.table.lance.internal.layout.ManifestFile;
import io.laketender.table.lance.internal.layout.ManifestListing;
import io.laketender.table.lance.internal.layout.ManifestSummary;
import io.laketender.table.lance.internal.layout.TableFolder;
import io.laketender.table.lance.internal.layout.TableHead;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The versions of one branch that a backup takes, and the files that they need. */
final class BranchBackup {
  /** Where a tagged fragment reuse index keeps its files. */
  private static final String REUSE_FILES = "_fri";

  private final Environment environment;
  private final ObjectStore store;
  private final TableFolder source;
  private final Relocation relocation;
  private final ManifestListing listing;
  private final NavigableMap<Long, ObjectInfo> wanted;
  private final NavigableMap<Long, ObjectInfo> held;
  private final ManifestCache manifests;
  private final ManifestFile latest;
  // In memory, since a cleanup may take it while the files are copied.
  private final byte[] latestBytes;
  private final List<Recovery.Copy> files;
  private final Map<Long, Long> manifestSizes = new ConcurrentHashMap<>();

  /**
   * Throws a {@link StorageException} for a missing file if a cleanup takes the version meanwhile.
   */
  BranchBackup(Environment environment, TableFolder source, Location backup, Options options) {
    this.environment = environment;
    this.store = environment.store();
    this.source = source;
    this.relocation = new Relocation(store, source, backup);
    this.held = Branches.versions(store, relocation.copy());
    TableHead head = TableHead.readAsStored(store, source);
    this.latest = head.file();
    this.latestBytes = store.readAll(latest.location());
    this.listing = head.listing();
    NavigableMap<Long, ObjectInfo> versions = listing.versions();
    this.wanted =
        options.isOn(CommonOptions.ALL_VERSIONS)
            ? versions
            : versions.tailMap(head.version(), true);
    this.manifests = new ManifestCache(store, environment.io());
    manifests.load(wanted.values());
    this.files = findFiles(options.isOn(CommonOptions.FULL));
    // What a listing has missed because it was cleaned up would not show in any other way.
    for (ObjectInfo manifest : List.of(wanted.firstEntry().getValue(), listing.latest())) {
      if (store.stat(manifest.location()).isEmpty()) {
        throw StorageException.notFound(manifest.location());
      }
    }
    held.forEach((version, file) -> manifestSizes.put(version, file.size()));
  }

  long version() {
    return latest.version();
  }

  OptionalLong backedUpVersion() {
    return held.isEmpty() ? OptionalLong.empty() : OptionalLong.of(held.lastKey());
  }

  boolean willHold(long version) {
    return wanted.containsKey(version) || held.containsKey(version);
  }

  /** The size of a manifest that the backup holds. */
  Optional<Long> manifestSize(long version) {
    return Optional.ofNullable(manifestSizes.get(version));
  }

  List<Recovery.Copy> files() {
    return files;
  }

  Stream<Location> basePaths() {
    return manifests
        .manifests()
        .flatMap(each -> each.layout().getBasePathsList().stream())
        .map(base -> Location.parseEscaped(base.getPath()));
  }

  boolean mayHaveExternalBlobs() {
    return relocation.mayHaveExternalBlobs(latest.manifest());
  }

  /** The latest goes first, so that an older version is never taken for it. */
  void publish() {
    if (Branches.read(store, held.get(version())).isEmpty()) {
      publish(latest, latestBytes);
    }
    List<ObjectInfo> older =
        manifests
            .manifests()
            .filter(each -> each.version() != version() && !held.containsKey(each.version()))
            .map(ManifestSummary::file)
            .toList();
    // One that has expired by now is left out.
    environment
        .io()
        .map(
            older,
            store.parallelism(),
            file ->
                Listings.unlessMissing(
                    () -> publish(ManifestFile.read(store, file), store.readAll(file.location()))));
  }

  private Location publish(ManifestFile manifest, byte[] stored) {
    String name = manifest.location().name();
    byte[] content = stored;
    if (manifest.manifest().getBasePathsCount() > 0) {
      TableBackup.write(store, relocation.originals().resolve(name), stored);
      content = relocation.rewrite(manifest);
    }
    Location place = relocation.copy().folder(TableFolder.VERSIONS).resolve(name);
    TableBackup.write(store, place, content);
    manifestSizes.put(manifest.version(), (long) content.length);
    return place;
  }

  private List<Recovery.Copy> findFiles(boolean decodes) {
    Map<Location, Location> places = relocation.places(manifests);
    List<Recovery.Copy> found = new ArrayList<>();
    for (Verifiable.FileCheck check : FileChecks.ofFiles(source, manifests, decodes)) {
      found.add(new Recovery.Copy(check, Relocation.placeOf(check.location(), places)));
    }
    found.addAll(UnnamedFiles.inSource(store, places));
    // A version can be read without its transaction, which may be gone.
    Set<String> transactions =
        manifests.manifests().map(ManifestSummary::transactionFile).collect(Collectors.toSet());
    Stream.concat(
            Listings.all(store, source.folder(TableFolder.TRANSACTIONS)).stream()
                .filter(file -> transactions.contains(file.location().name())),
            Listings.all(store, source.folder(REUSE_FILES)).stream())
        .map(
            file ->
                UnnamedFiles.copyOf(
                    file, relocation.copy().folder(file.location().relativeTo(source.location()))))
        .forEach(found::add);
    return found;
  }

  /** Version numbers start afresh in a table or branch that is made anew under the same name. */
  void requireOneHistory() {
    if (held.isEmpty()) {
      return;
    }
    ObjectInfo last = held.lastEntry().getValue();
    Optional<ManifestFile> ours = Branches.read(store, listing.versions().get(held.lastKey()));
    boolean differs =
        ours.flatMap(
                own ->
                    Branches.read(store, last).filter(other -> !Branches.areOneCommit(own, other)))
            .isPresent();
    // The executor compares the versions of the main branch.
    if (differs || (!source.isMain() && held.lastKey() > version())) {
      throw new LaketenderException(
          "%s is no version of %s, so one of the two was made anew or written to; back up to an empty folder"
              .formatted(last.location(), source));
    }
    if (ManifestListing.of(store, relocation.copy()).naming() != listing.naming()) {
      throw new LaketenderException(
          source + " has renamed its manifests since its last backup; back up to an empty folder");
    }
  }
}

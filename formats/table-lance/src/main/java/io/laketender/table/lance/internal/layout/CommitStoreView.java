package io.laketender.table.lance.internal.layout;

import io.laketender.core.storage.CommitStore;
import io.laketender.core.storage.CommitStore.Entry;
import io.laketender.core.storage.ForwardingStore;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.StorageException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Makes the tables below one folder, which commit through a {@link CommitStore}, look like any
 * other. Creating a manifest claims its version. A version that is claimed but still staged shows
 * under its final name, so that reading it changes nothing.
 */
public final class CommitStoreView extends ForwardingStore {
  private final ObjectStore store;
  private final CommitStore commits;
  private final Location root;

  public CommitStoreView(ObjectStore store, CommitStore commits, Location root) {
    super(store);
    this.store = store;
    this.commits = commits;
    this.root = root;
  }

  /** The commit store's side of a table, if {@code store} has one. */
  public static Optional<ExternalCommits> behind(ObjectStore store, TableFolder table) {
    return store instanceof CommitStoreView view
        ? view.commitsIn(table.folder(TableFolder.VERSIONS))
        : Optional.empty();
  }

  /** Where the bytes of a manifest lie, which for a version that is still staged is elsewhere. */
  public static Location storedAt(ObjectStore store, Location manifest) {
    return store instanceof CommitStoreView view
        ? view.find(manifest, view.store::stat).map(ObjectInfo::location).orElse(manifest)
        : manifest;
  }

  @Override
  public Optional<ObjectInfo> stat(Location location) {
    return find(location, store::stat)
        .map(file -> new ObjectInfo(location, file.size(), file.modified()));
  }

  @Override
  public void read(Location location, long position, ByteBuffer target) {
    int start = target.position();
    readFrom(
        location,
        file -> {
          store.read(file, position, target.position(start));
          return target;
        });
  }

  @Override
  public byte[] readAll(Location location) {
    return readFrom(location, store::readAll);
  }

  @Override
  public Stream<ObjectInfo> list(Location folder) {
    Optional<ExternalCommits> table = commitsIn(folder);
    // Read before the listing, which then has that version at least.
    Optional<Entry> latest = table.flatMap(ExternalCommits::latest);
    if (latest.isEmpty()) {
      return store.list(folder);
    }
    Entry entry = latest.get();
    List<ObjectInfo> files = new ArrayList<>(Listings.all(store, folder));
    if (!files.isEmpty()
        && files.stream()
            .allMatch(file -> ManifestNaming.versionOf(file.location()) < entry.version())) {
      files.add(
          stat(table.orElseThrow().finalName(entry))
              .orElseThrow(() -> table.orElseThrow().missing(entry)));
    }
    // Whether these get their version is the commit store's to say, so nobody need wait for them.
    return files.stream().filter(file -> StagedManifests.versionOf(file) < entry.version());
  }

  @Override
  public boolean putIfAbsent(Location location, byte[] content) {
    if (!location.isWithin(root)) {
      return store.putIfAbsent(location, content);
    }
    Optional<ExternalCommits> table = commitsOf(location);
    if (table.isPresent()) {
      return table.get().commit(location, ManifestNaming.versionOf(location), content);
    }
    // Every other name is random, so nobody races for it.
    if (store.stat(location).isPresent()) {
      return false;
    }
    ExternalCommits.write(store, location, content);
    return true;
  }

  private <T> T readFrom(Location location, Function<Location, T> read) {
    return find(location, file -> Listings.unlessMissing(() -> read.apply(file)))
        .orElseThrow(() -> StorageException.notFound(location));
  }

  /** A staged manifest may get its final name at any moment, so that is tried before and after. */
  private <T> Optional<T> find(Location location, Function<Location, Optional<T>> look) {
    Optional<ExternalCommits> table = commitsOf(location);
    Optional<T> found = look.apply(location);
    if (found.isPresent() || table.isEmpty()) {
      return found;
    }
    return table
        .get()
        .latest()
        .filter(entry -> table.get().finalName(entry).equals(location))
        .flatMap(entry -> look.apply(entry.manifest()))
        .or(() -> look.apply(location));
  }

  private Optional<ExternalCommits> commitsOf(Location manifest) {
    return commitsIn(manifest.parent()).filter(table -> ManifestNaming.versionOf(manifest) > 0);
  }

  private Optional<ExternalCommits> commitsIn(Location folder) {
    return folder.name().equals(TableFolder.VERSIONS) && folder.isWithin(root)
        ? Optional.of(new ExternalCommits(store, commits, folder.parent()))
        : Optional.empty();
  }
}

package com.example.lines;

import io.laketender.core.LaketenderException;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import java.time.Clock;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The format's own writer and reader. A table is a folder with text files in {@code data} and
 * numbered manifests in {@code versions}. Whoever creates the next manifest has committed.
 */
public record LinesTable(ObjectStore store, Location root, Clock clock) {
  private static final Pattern MANIFEST = Pattern.compile("versions/([1-9]\\d*)\\.txt");

  public void append(List<String> rows) {
    if (rows.stream().anyMatch(row -> row.contains("\n") || row.contains("\r"))) {
      throw new IllegalArgumentException("A row cannot hold a line break");
    }
    DataFile file = DataFile.write(store, root, "", rows.stream());
    while (!tryCommit(latest().next(clock.instant()).replace(List.of(), file))) {
      // Another writer took that number.
    }
  }

  /** Deletes by position in the latest version; false if another writer came first. */
  public boolean tryDelete(int file, int position) {
    return tryCommit(latest().next(clock.instant()).delete(file, position));
  }

  public List<String> rows() {
    return latest().files().stream().flatMap(file -> file.liveRows(store, root).stream()).toList();
  }

  public boolean tryCommit(Manifest manifest) {
    return store.putIfAbsent(manifestOf(manifest.version()), manifest.toBytes());
  }

  /** Version 0, which is empty, if nothing has been committed. */
  public Manifest latest() {
    List<Long> versions = versions();
    return versions.isEmpty() ? Manifest.EMPTY : read(versions.get(versions.size() - 1));
  }

  /** Oldest first. */
  public List<Manifest> manifests() {
    List<Manifest> manifests = versions().stream().map(this::read).toList();
    if (manifests.isEmpty()) {
      throw new LaketenderException(root + " holds no table of lines; check the location");
    }
    return manifests;
  }

  public Location manifestOf(long version) {
    return root.resolve("versions/" + version + ".txt");
  }

  private Manifest read(long version) {
    return Manifest.parse(manifestOf(version), version, store.readAll(manifestOf(version)));
  }

  private List<Long> versions() {
    try (Stream<ObjectInfo> objects = store.list(root.resolve("versions"))) {
      return objects
          .map(object -> MANIFEST.matcher(object.location().relativeTo(root)))
          .filter(Matcher::matches)
          .map(name -> Long.valueOf(name.group(1)))
          .sorted()
          .toList();
    }
  }
}

package io.laketender.table.lance.internal.cleanup;

import io.laketender.core.LaketenderException;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.StorageException;
import io.laketender.core.table.Environment;
import io.laketender.table.lance.internal.layout.ManifestFile;
import io.laketender.table.lance.internal.layout.ManifestListing;
import io.laketender.table.lance.internal.layout.TableFolder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Finds a table's shallow clones among the tables in the same folder. A clone reads its source's
 * files, and only the clone's manifests say so. Thread-safe.
 */
public final class Clones {
  /** Among more folders than this, only those that are named as tables are looked into. */
  private static final int MOST_FOLDERS = 1000;

  /** A table may be dropped, and made anew as a clone, while its source's target stays open. */
  private static final Duration FRESH = Duration.ofMinutes(1);

  private final Environment environment;
  // Kept so that a run over a folder reads each table once, and not once for every other.
  private final Map<Location, Sources> sourcesByTable = new ConcurrentHashMap<>();

  private record Sources(List<Location> paths, Instant read) {}

  public Clones(Environment environment) {
    this.environment = environment;
  }

  /** The folders of the clones of the table at {@code root}. */
  List<Location> of(Location root, Consumer<String> warnings) {
    List<Location> siblings;
    try {
      Set<Location> folders = environment.store().listFolders(root.parent());
      siblings =
          folders.stream()
              .filter(folder -> !folder.equals(root))
              .filter(folder -> folders.size() <= MOST_FOLDERS || isNamedAsTable(folder))
              .sorted()
              .toList();
    } catch (StorageException e) {
      // A role may be allowed one table's folder and nothing around it.
      if (e.kind() == StorageException.Kind.TRANSIENT) {
        throw e;
      }
      return List.of();
    }
    Queue<String> unread = new ConcurrentLinkedQueue<>();
    List<List<Location>> sources =
        environment
            .io()
            .map(
                siblings, environment.store().parallelism(), sibling -> sourcesOf(sibling, unread));
    unread.forEach(warnings);
    return IntStream.range(0, siblings.size())
        .filter(index -> sources.get(index).stream().anyMatch(source -> mayLieIn(source, root)))
        .mapToObj(siblings::get)
        .filter(clone -> !environment.store().canonical(clone).equals(root))
        .toList();
  }

  /** LanceDB's tables end in .lance, or have a dollar sign after their namespace. */
  private static boolean isNamedAsTable(Location folder) {
    return folder.name().endsWith(".lance") || folder.name().contains("$");
  }

  /** The name alone decides too, since a base path may reach the folder by any mount or scheme. */
  private boolean mayLieIn(Location source, Location root) {
    return List.of(source.path().split("/", -1)).contains(root.name())
        || (source.scheme().equals(root.scheme())
            && environment.store().canonical(source).isWithin(root));
  }

  private List<Location> sourcesOf(Location table, Queue<String> unread) {
    Instant now = environment.clock().instant();
    Sources known = sourcesByTable.get(table);
    if (known != null && now.isBefore(known.read().plus(FRESH))) {
      return known.paths();
    }
    try {
      List<Location> sources = readSources(table);
      sourcesByTable.put(table, new Sources(sources, now));
      return sources;
    } catch (LaketenderException e) {
      if (e instanceof StorageException storage
          && storage.kind() == StorageException.Kind.TRANSIENT) {
        throw e;
      }
      if (isNamedAsTable(table)) {
        unread.add(
            "cannot tell whether %s is a shallow clone of this table (%s)"
                .formatted(table, e.getMessage()));
      } else {
        sourcesByTable.put(table, new Sources(List.of(), now));
      }
      return List.of();
    }
  }

  /** A clone has its base path from its first version on, and may lose it but not regain it. */
  private List<Location> readSources(Location table) {
    ObjectStore store = environment.store();
    for (ObjectInfo manifest :
        ManifestListing.of(store, TableFolder.main(table)).versions().values()) {
      // The table's own cleanup may just be taking its oldest versions.
      Optional<ManifestFile> oldest = ManifestFile.readIfSound(store, manifest);
      if (oldest.isPresent()) {
        return oldest.get().manifest().getBasePathsList().stream()
            .map(base -> Location.parseEscaped(base.getPath()))
            .toList();
      }
    }
    throw new LaketenderException("none of its manifests can be read");
  }
}

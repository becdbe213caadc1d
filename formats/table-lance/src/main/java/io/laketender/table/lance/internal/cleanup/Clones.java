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
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Finds a table's shallow clones among the tables in the same folder. A clone reads its source's
 * files, and only the clone's manifests say so. Thread-safe.
 */
public final class Clones {
  private final Environment environment;
  // Kept so that a run over a folder reads each table once, and not once for every other.
  private final Map<Location, List<Location>> sourcesByTable = new ConcurrentHashMap<>();

  public Clones(Environment environment) {
    this.environment = environment;
  }

  /** The folders of the clones of the table at {@code root}. */
  List<Location> of(Location root, Consumer<String> warnings) {
    List<Location> siblings;
    try {
      siblings =
          environment.store().listFolders(root.parent()).stream()
              .filter(folder -> !folder.equals(root) && isNamedAsTable(folder))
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
    List<Location> known = sourcesByTable.get(table);
    if (known != null) {
      return known;
    }
    try {
      List<Location> sources = readSources(table);
      sourcesByTable.put(table, sources);
      return sources;
    } catch (LaketenderException e) {
      if (e instanceof StorageException storage
          && storage.kind() == StorageException.Kind.TRANSIENT) {
        throw e;
      }
      unread.add(
          "cannot tell whether %s is a shallow clone of this table (%s)"
              .formatted(table, e.getMessage()));
      return List.of();
    }
  }

  /** A clone has its base path from its first version on, and may lose it but not regain it. */
  private List<Location> readSources(Location table) {
    ObjectStore store = environment.store();
    ObjectInfo oldest =
        ManifestListing.of(store, TableFolder.main(table)).versions().firstEntry().getValue();
    return ManifestFile.read(store, oldest).manifest().getBasePathsList().stream()
        .map(base -> Location.parse(base.getPath()))
        .toList();
  }
}

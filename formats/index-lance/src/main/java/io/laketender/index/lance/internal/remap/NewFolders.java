package io.laketender.index.lance.internal.remap;

import io.laketender.core.LaketenderException;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.table.lance.index.SegmentEntries;
import io.laketender.table.lance.index.TableIndexes;
import io.laketender.table.lance.proto.IndexSegment;
import io.laketender.table.lance.proto.Uuid;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/**
 * The index folders that one commit has started, of which it removes those that it does not name.
 */
final class NewFolders {
  private final ObjectStore store;
  private final Map<Uuid, Location> folders = new ConcurrentHashMap<>();

  /** A folder, and the id under which a manifest finds it. */
  record Folder(Uuid uuid, Location location) {}

  NewFolders(ObjectStore store) {
    this.store = store;
  }

  Folder start(TableIndexes indexes) {
    Uuid uuid = SegmentEntries.freshUuid();
    Location location = indexes.folderFor(uuid);
    folders.put(uuid, location);
    return new Folder(uuid, location);
  }

  /** Never throws, since a commit may have landed. A later cleanup takes what is left behind. */
  void discardAllBut(List<IndexSegment> entries) {
    entries.forEach(entry -> folders.remove(entry.getUuid()));
    // A pending interrupt would fail the first call to the store.
    boolean interrupted = Thread.interrupted();
    for (Location folder : folders.values()) {
      try (Stream<ObjectInfo> files = store.list(folder)) {
        store
            .delete(files.map(ObjectInfo::location).toList())
            .values()
            .forEach(failure -> warn(folder, failure));
      } catch (LaketenderException e) {
        warn(folder, e);
      }
    }
    folders.clear();
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private static void warn(Location folder, LaketenderException failure) {
    LoggerFactory.getLogger(NewFolders.class)
        .warn("{} is unused, and is left for a cleanup: {}", folder, failure.getMessage());
  }
}

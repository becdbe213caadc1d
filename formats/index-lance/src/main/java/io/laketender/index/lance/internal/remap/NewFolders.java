package io.laketender.index.lance.internal.remap;

import com.google.protobuf.ByteString;
import io.laketender.core.LaketenderException;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.table.lance.index.TableIndexes;
import io.laketender.table.lance.internal.layout.Listings;
import io.laketender.table.lance.proto.IndexSegment;
import io.laketender.table.lance.proto.Uuid;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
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

  static Uuid freshUuid() {
    UUID random = UUID.randomUUID();
    ByteBuffer bytes = ByteBuffer.allocate(2 * Long.BYTES);
    bytes.putLong(random.getMostSignificantBits()).putLong(random.getLeastSignificantBits());
    return Uuid.newBuilder().setValue(ByteString.copyFrom(bytes.array())).build();
  }

  Folder start(TableIndexes indexes) {
    Uuid uuid = freshUuid();
    Location location = indexes.folderOf(IndexSegment.newBuilder().setUuid(uuid).build());
    folders.put(uuid, location);
    return new Folder(uuid, location);
  }

  /** Never throws, since a commit may have landed. A later cleanup takes what is left behind. */
  void discardAllBut(List<IndexSegment> entries) {
    entries.forEach(entry -> folders.remove(entry.getUuid()));
    // A pending interrupt would fail the first call to the store.
    boolean interrupted = Thread.interrupted();
    for (Location folder : folders.values()) {
      try {
        store
            .delete(Listings.all(store, folder).stream().map(ObjectInfo::location).toList())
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

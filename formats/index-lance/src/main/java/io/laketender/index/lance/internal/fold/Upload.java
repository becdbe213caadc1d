package io.laketender.index.lance.internal.fold;

import io.laketender.core.DamagedFileException;
import io.laketender.core.LaketenderException;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import io.laketender.index.lance.internal.build.LocalTable;
import io.laketender.index.lance.internal.segment.StoredSegment;
import io.laketender.table.lance.proto.IndexFile;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.LoggerFactory;

/** The files of a new segment in the table's folder. Closing removes them, unless they are kept. */
final class Upload implements AutoCloseable {
  private final ObjectStore store;
  private final long memory;
  private final List<Location> written = new ArrayList<>();

  Upload(ObjectStore store, long memory) {
    this.store = store;
    this.memory = memory;
  }

  /** Copies the files of a segment from a local folder, and lists them as its entry does. */
  List<IndexFile> files(StoredSegment local, Location folder) {
    List<IndexFile> listed = new ArrayList<>();
    for (ObjectInfo file : local.files()) {
      String path = file.location().relativeTo(local.folder());
      copy(file, folder.resolve(path));
      listed.add(IndexFile.newBuilder().setPath(path).setSizeBytes(file.size()).build());
    }
    return listed;
  }

  /** For when a version names the files, or may. */
  void keep() {
    written.clear();
  }

  @Override
  public void close() {
    if (written.isEmpty()) {
      return;
    }
    boolean interrupted = Thread.interrupted();
    try {
      store.delete(written).values().forEach(Upload::warn);
    } catch (LaketenderException e) {
      warn(e);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private void copy(ObjectInfo file, Location target) {
    written.add(target);
    try (ObjectWriter writer = store.create(target, memory)) {
      writer.append(LocalTable.DISK, file.location(), 0, file.size());
      writer.finish();
    }
    if (store.stat(target).map(ObjectInfo::size).orElse(-1L) != file.size()) {
      throw new DamagedFileException(target, "it was not stored whole");
    }
  }

  private static void warn(LaketenderException failure) {
    LoggerFactory.getLogger(Upload.class)
        .warn("An unused index file is left for a cleanup: {}", failure.getMessage());
  }
}

package io.laketender.format.lance.internal.blob;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the blob files of one new data file. Thread-safe. */
public final class Sidecars implements AutoCloseable {
  private static final long MAX_SHARED_BYTES = 1L << 30;

  private final ObjectStore store;
  private final Location dataFile;
  private final List<Location> files = new ArrayList<>();
  private @Nullable ObjectWriter shared;
  private long sharedId;
  private long sharedBytes;

  public Sidecars(ObjectStore store, Location dataFile) {
    this.store = store;
    this.dataFile = dataFile;
  }

  /** Copies a blob from a sidecar of {@code sourceDataFile}, and returns where it now lies. */
  public synchronized BlobRef copy(Location sourceDataFile, BlobRef blob) {
    Location source = BlobRef.sidecar(sourceDataFile, blob.id());
    if (blob.place() == BlobRef.Place.OWN_SIDECAR) {
      try (ObjectWriter own = create()) {
        own.append(store, source, 0, blob.size());
        own.finish();
      }
      return blob.at(0, files.size());
    }
    if (shared == null || sharedBytes >= MAX_SHARED_BYTES) {
      finishShared();
      shared = create();
      sharedId = files.size();
      sharedBytes = 0;
    }
    shared.append(store, source, blob.position(), blob.size());
    sharedBytes += blob.size();
    return blob.at(sharedBytes - blob.size(), sharedId);
  }

  /** Makes every file durable, and returns them. */
  public synchronized List<Location> finish() {
    finishShared();
    return List.copyOf(files);
  }

  @Override
  public synchronized void close() {
    if (shared != null) {
      shared.close();
    }
  }

  /** Ids count from 1. */
  private ObjectWriter create() {
    Location next = BlobRef.sidecar(dataFile, files.size() + 1L);
    files.add(next);
    return store.create(next);
  }

  private void finishShared() {
    if (shared != null) {
      shared.finish();
      shared.close();
      shared = null;
    }
  }
}

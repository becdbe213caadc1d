package io.laketender.executor.internal.storage;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import io.laketender.core.storage.StorageException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * One task's view of storage. It remembers the files that the task makes, so that they can be
 * removed, and refuses further work once the run is to stop.
 */
public final class TaskStore extends DelegatingStore {
  private final ObjectStore store;
  private final Runnable throwIfStopped;
  private final long writerMemory;
  private final Set<Location> created = ConcurrentHashMap.newKeySet();

  /** Each writer may buffer {@code writerMemory} bytes. */
  public TaskStore(ObjectStore store, long writerMemory, Runnable throwIfStopped) {
    this.writerMemory = writerMemory;
    this.store = store;
    this.throwIfStopped = throwIfStopped;
  }

  /** The files made so far, for which the caller is responsible from now on. */
  public List<Location> handOver() {
    List<Location> files = List.copyOf(created);
    files.forEach(created::remove);
    return files;
  }

  @Override
  protected ObjectStore storeFor(Location location) {
    throwIfStopped.run();
    return store;
  }

  @Override
  public ObjectWriter create(Location location) {
    return create(location, writerMemory);
  }

  @Override
  public ObjectWriter create(Location location, long memory) {
    return new Writer(location, super.create(location, Math.min(memory, writerMemory)));
  }

  @Override
  public boolean putIfAbsent(Location location, byte[] content) {
    boolean won = super.putIfAbsent(location, content);
    if (won) {
      created.add(location);
    }
    return won;
  }

  @Override
  public int parallelism() {
    return store.parallelism();
  }

  @Override
  public int deleteBatchSize() {
    return store.deleteBatchSize();
  }

  @Override
  public Map<Location, StorageException> delete(List<Location> locations) {
    return store.delete(locations);
  }

  private final class Writer implements ObjectWriter {
    private final Location location;
    private final ObjectWriter writer;

    Writer(Location location, ObjectWriter writer) {
      this.location = location;
      this.writer = writer;
    }

    @Override
    public void write(ByteBuffer bytes) {
      throwIfStopped.run();
      writer.write(bytes);
    }

    @Override
    public void append(ObjectStore sourceStore, Location source, long position, long length) {
      throwIfStopped.run();
      writer.append(sourceStore, source, position, length);
    }

    @Override
    public long size() {
      return writer.size();
    }

    @Override
    public void finish() {
      throwIfStopped.run();
      // Noted first, since the file may appear even if this fails.
      created.add(location);
      writer.finish();
    }

    @Override
    public void close() {
      writer.close();
    }
  }
}

package io.laketender.index.lance.internal.build;

import io.laketender.core.concurrent.Workers;
import io.laketender.core.format.RewriteContext;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import io.laketender.core.storage.StorageException;
import io.laketender.core.table.Environment;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;

/** Lets the rewriter read from the table's store and write to local disk, and nowhere else. */
record CopyContext(Environment environment, ObjectStore disk, long memoryLimit)
    implements RewriteContext {
  @Override
  public ObjectStore store() {
    return new ToDisk(environment.store(), disk);
  }

  @Override
  public Workers workers() {
    return Workers.NONE;
  }

  /** Whole copies already run side by side, each of a single fragment. */
  @Override
  public Workers io() {
    return Workers.NONE;
  }

  @Override
  public Path temporaryFolder() {
    return environment.temporaryFolder();
  }

  @Override
  public void advance(long rows) {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("the index build was cancelled");
    }
  }

  private record ToDisk(ObjectStore source, ObjectStore disk) implements ObjectStore {
    @Override
    public Optional<ObjectInfo> stat(Location location) {
      return source.stat(location);
    }

    @Override
    public void read(Location location, long position, ByteBuffer target) {
      source.read(location, position, target);
    }

    @Override
    public Stream<ObjectInfo> list(Location folder) {
      return source.list(folder);
    }

    @Override
    public ObjectWriter create(Location location) {
      return disk.create(location);
    }

    @Override
    public boolean putIfAbsent(Location location, byte[] content) {
      return disk.putIfAbsent(location, content);
    }

    @Override
    public Map<Location, StorageException> delete(List<Location> locations) {
      return disk.delete(locations);
    }
  }
}

package io.laketender.simulation;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import io.laketender.core.storage.StorageException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Passes each call that sees or changes a store through a gate, and notes the folders listed. */
record GatedStore(ObjectStore store, Gate gate, List<String> listed) implements ObjectStore {
  @Override
  public Optional<ObjectInfo> stat(Location location) {
    return gate.pass(false, () -> store.stat(location));
  }

  @Override
  public void read(Location location, long position, ByteBuffer target) {
    run(false, () -> store.read(location, position, target));
  }

  @Override
  public Stream<ObjectInfo> list(Location folder) {
    return gate.pass(
        false,
        () -> {
          listed.add(folder.name());
          return store.list(folder).toList().stream();
        });
  }

  @Override
  public ObjectWriter create(Location location) {
    ObjectWriter writer = store.create(location);
    return new ObjectWriter() {
      @Override
      public void write(ByteBuffer bytes) {
        writer.write(bytes);
      }

      @Override
      public long size() {
        return writer.size();
      }

      @Override
      public void finish() {
        run(true, writer::finish);
      }

      @Override
      public void close() {
        writer.close();
      }
    };
  }

  @Override
  public boolean putIfAbsent(Location location, byte[] content) {
    return gate.pass(true, () -> store.putIfAbsent(location, content));
  }

  @Override
  public int deleteBatchSize() {
    return store.deleteBatchSize();
  }

  @Override
  public Map<Location, StorageException> delete(List<Location> locations) {
    return gate.pass(true, () -> store.delete(locations));
  }

  private void run(boolean changes, Runnable call) {
    gate.pass(
        changes,
        () -> {
          call.run();
          return call;
        });
  }
}

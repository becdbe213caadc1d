package io.laketender.testkit;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Passes each call to another store through {@link #intercept}. */
abstract class InterceptingStore implements ObjectStore {
  final ObjectStore delegate;

  InterceptingStore(ObjectStore delegate) {
    this.delegate = delegate;
  }

  /** Runs {@code call}, whose result tells {@code bytes} how much it moved. */
  abstract <T> T intercept(
      Operation operation, Location location, Supplier<T> call, ToLongFunction<T> bytes);

  void closeWriter(ObjectWriter writer) {
    writer.close();
  }

  final void run(Operation operation, Location location, long bytes, Runnable call) {
    intercept(
        operation,
        location,
        () -> {
          call.run();
          return bytes;
        },
        moved -> moved);
  }

  @Override
  public Optional<ObjectInfo> stat(Location location) {
    return intercept(Operation.STAT, location, () -> delegate.stat(location), found -> 0);
  }

  @Override
  public void read(Location location, long position, ByteBuffer target) {
    run(
        Operation.READ,
        location,
        target.remaining(),
        () -> delegate.read(location, position, target));
  }

  @Override
  public byte[] readAll(Location location) {
    return intercept(
        Operation.READ, location, () -> delegate.readAll(location), content -> content.length);
  }

  @Override
  public Stream<ObjectInfo> list(Location folder) {
    return intercept(Operation.LIST, folder, () -> delegate.list(folder), objects -> 0);
  }

  @Override
  public Set<Location> listFolders(Location folder) {
    return intercept(Operation.LIST, folder, () -> delegate.listFolders(folder), folders -> 0);
  }

  @Override
  public ObjectWriter create(Location location) {
    run(Operation.CREATE, location, 0, () -> {});
    return new InterceptedWriter(location, delegate.create(location));
  }

  @Override
  public ObjectWriter create(Location location, long memory) {
    run(Operation.CREATE, location, 0, () -> {});
    return new InterceptedWriter(location, delegate.create(location, memory));
  }

  @Override
  public void checkPutIfAbsent(Location location, Consumer<Location> discard) {
    delegate.checkPutIfAbsent(location, discard);
  }

  @Override
  public boolean putIfAbsent(Location location, byte[] content) {
    return intercept(
        Operation.PUT_IF_ABSENT,
        location,
        () -> delegate.putIfAbsent(location, content),
        won -> content.length);
  }

  @Override
  public int parallelism() {
    return delegate.parallelism();
  }

  @Override
  public int deleteBatchSize() {
    return delegate.deleteBatchSize();
  }

  @Override
  public boolean keepsDeleted(Location location) {
    return delegate.keepsDeleted(location);
  }

  @Override
  public void removeIfEmpty(Location folder) {
    delegate.removeIfEmpty(folder);
  }

  @Override
  public Location canonical(Location location) {
    return delegate.canonical(location);
  }

  @Override
  public void close() {
    delegate.close();
  }

  private final class InterceptedWriter implements ObjectWriter {
    private final Location location;
    private final ObjectWriter writer;

    InterceptedWriter(Location location, ObjectWriter writer) {
      this.location = location;
      this.writer = writer;
    }

    @Override
    public void write(ByteBuffer bytes) {
      run(Operation.WRITE, location, bytes.remaining(), () -> writer.write(bytes));
    }

    @Override
    public void append(ObjectStore store, Location source, long position, long length) {
      run(Operation.APPEND, location, length, () -> writer.append(store, source, position, length));
    }

    @Override
    public long size() {
      return writer.size();
    }

    @Override
    public void finish() {
      run(Operation.FINISH, location, 0, writer::finish);
    }

    @Override
    public void close() {
      closeWriter(writer);
    }
  }
}

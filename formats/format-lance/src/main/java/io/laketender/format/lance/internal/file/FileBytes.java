package io.laketender.format.lance.internal.file;

import static java.util.Objects.requireNonNull;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import io.laketender.core.storage.SpareArrays;
import io.laketender.core.storage.StorageException;
import io.laketender.format.lance.internal.bytes.Bytes;
import io.laketender.format.lance.internal.bytes.MalformedException;
import io.laketender.format.lance.internal.bytes.Sink;
import io.laketender.format.lance.internal.bytes.Slice;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The bytes of a stored file. Its end is fetched at once, and a small file whole, so that it costs
 * one request.
 */
public final class FileBytes {
  private static final int SMALL_FILE = 1 << 20;
  private static final int TAIL = 32 << 10;
  private static final int PAGES_STEP = 64 << 10;

  private final ObjectStore store;
  private final Location location;
  private final long size;

  /** What has been fetched, by where it begins. */
  private final Map<Long, Slice> held = new ConcurrentHashMap<>();

  private final Set<Long> pageStarts = ConcurrentHashMap.newKeySet();

  /** A {@code knownSize} of 0 is looked up. */
  public FileBytes(ObjectStore store, Location location, long knownSize) {
    this.store = store;
    this.location = location;
    size =
        knownSize > 0
            ? knownSize
            : store.stat(location).orElseThrow(() -> StorageException.notFound(location)).size();
    long tailStart = size - heldBytes(size);
    held.put(tailStart, fetchTail(tailStart));
  }

  /** The most memory that opening a file of this size takes; 0 is a size that is not known. */
  public static long memoryFor(long size) {
    return size == 0 ? SMALL_FILE : heldBytes(size);
  }

  private static long heldBytes(long size) {
    return size <= SMALL_FILE ? size : TAIL;
  }

  public Location location() {
    return location;
  }

  public long size() {
    return size;
  }

  boolean holds(long position, long length) {
    return rangeWith(position, length).isPresent();
  }

  /** Ranges are few, and may overlap. */
  private Optional<Map.Entry<Long, Slice>> rangeWith(long position, long length) {
    for (Map.Entry<Long, Slice> range : held.entrySet()) {
      if (range.getKey() <= position
          && position + length <= range.getKey() + range.getValue().remaining()) {
        return Optional.of(range);
      }
    }
    return Optional.empty();
  }

  /** Fetches a range in one request and keeps it, unless it is held already. */
  void hold(long position, long length) {
    requireWithin(position, length);
    if (!holds(position, length)) {
      held.put(position, fetch(store, location, position, length));
    }
  }

  /** Like {@link #hold}, until {@link #releasePages}. */
  void holdPages(long position, long length) {
    requireWithin(position, length);
    if (!holds(position, length)) {
      int count = MalformedException.size(length);
      // The next file's pages are about as large, but rarely just as large.
      Slice pages =
          new Slice(SpareArrays.take((int) Bytes.align(count, PAGES_STEP), 2 * length), 0, count);
      store.read(location, position, pages.asBuffer());
      held.put(position, pages);
      pageStarts.add(position);
    }
  }

  /** Passes the memory of the held pages on, so none of their bytes may be in use. */
  void releasePages() {
    for (Iterator<Long> starts = pageStarts.iterator(); starts.hasNext(); ) {
      SpareArrays.giveBack(requireNonNull(held.remove(starts.next())).array());
      starts.remove();
    }
  }

  void requireWithin(long position, long length) {
    MalformedException.require(
        position >= 0 && length >= 0 && length <= size - position,
        "it refers to bytes past its end");
  }

  public Slice read(long position, long length) {
    requireWithin(position, length);
    return rangeWith(position, length)
        .map(range -> range.getValue().range(position - range.getKey(), length))
        .orElseGet(() -> fetch(store, location, position, length));
  }

  /** Fetches a range, replacing the content of {@code space}. */
  Slice read(long position, long length, Sink space) {
    requireWithin(position, length);
    space.resize(0);
    space.extend(length);
    if (length > 0) {
      store.read(location, position, space.slice().asBuffer());
    }
    return space.slice();
  }

  /** Appends a range to another object, by way of the store unless it is held here. */
  public void copyTo(ObjectWriter target, long position, long length) {
    requireWithin(position, length);
    if (holds(position, length)) {
      target.write(read(position, length).asBuffer());
    } else {
      target.append(store, location, position, length);
    }
  }

  private Slice fetchTail(long tailStart) {
    try {
      return fetch(store, location, tailStart, size - tailStart);
    } catch (StorageException e) {
      long actual =
          e.kind() == StorageException.Kind.PERMANENT
              ? store.stat(location).map(ObjectInfo::size).orElse(size)
              : size;
      MalformedException.require(
          actual == size, "it has " + actual + " bytes, but the table records " + size);
      throw e;
    }
  }

  public static Slice fetch(ObjectStore store, Location location, long position, long length) {
    byte[] bytes = new byte[MalformedException.size(length)];
    if (length > 0) {
      store.read(location, position, ByteBuffer.wrap(bytes));
    }
    return Slice.of(bytes);
  }
}

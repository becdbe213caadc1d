package io.laketender.core.storage;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Immutable objects under slash-separated names. Folders exist only as prefixes.
 *
 * <p>Implementations are thread-safe, report every failure as a {@link StorageException}, and leave
 * retrying to the caller. Lance commits rest on {@link #putIfAbsent}: <b>if it is not atomic,
 * racing commits overwrite each other</b>. {@code ObjectStoreContract} in {@code
 * laketender-testkit} tests all of this.
 */
public interface ObjectStore extends AutoCloseable {
  /**
   * Starts the name of a file that a store fills beside its target and then renames. Only a crash
   * leaves one behind, and cleanup removes it like any other file that no version names.
   */
  String STAGING_PREFIX = ".tmp-laketender-";

  /**
   * A fresh name for such a file. It repeats the end of the target's stem, which tells what task a
   * leftover belongs to, but not the extension, by which a reader might take it for the real file.
   */
  static String stagingName(Location target) {
    String stem = target.name().replaceFirst("(?s)\\..*", "").replaceAll("[^\\w-]", "_");
    // Unique rather than secret: SecureRandom would cost every run its start-up time.
    String random = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    return STAGING_PREFIX + stem.substring(Math.max(0, stem.length() - 64)) + "-" + random;
  }

  /** The object, or empty if there is none. A folder is not an object. */
  Optional<ObjectInfo> stat(Location location);

  /**
   * Fills all that remains of {@code target} from {@code position} on; an object too short for that
   * fails.
   */
  void read(Location location, long position, ByteBuffer target);

  /** The whole of a small object. */
  default byte[] readAll(Location location) {
    long size = stat(location).orElseThrow(() -> StorageException.notFound(location)).size();
    byte[] content = new byte[Math.toIntExact(size)];
    read(location, 0, ByteBuffer.wrap(content));
    return content;
  }

  /**
   * Every object at any depth below {@code folder}, in any order; none if it is missing. Close the
   * stream.
   */
  Stream<ObjectInfo> list(Location folder);

  /** The folders directly below {@code folder}. The default lists everything below it. */
  default Set<Location> listFolders(Location folder) {
    try (Stream<ObjectInfo> objects = list(folder)) {
      return objects
          .map(object -> object.location().relativeTo(folder))
          .filter(path -> path.contains("/"))
          .map(path -> folder.resolve(path.substring(0, path.indexOf('/'))))
          .collect(Collectors.toSet());
    }
  }

  /** Starts an object, which replaces any of that name once it is finished. */
  ObjectWriter create(Location location);

  /**
   * The same, with a writer that buffers no more than {@code memory} bytes, or the least that the
   * service allows. The default suits a store whose writers buffer little anyway.
   */
  default ObjectWriter create(Location location, long memory) {
    return create(location);
  }

  /**
   * Throws if {@link #putIfAbsent} cannot be relied on here; asked before each one. The default
   * trusts it.
   *
   * @param discard deletes a scratch object that the check made, within the limit on deletes
   */
  default void checkPutIfAbsent(Location location, Consumer<Location> discard) {}

  /**
   * Stores {@code content} durably unless the object exists. Of any number of racing callers
   * exactly one wins.
   *
   * @return false if the object existed, which after a retry may be this caller's own
   */
  boolean putIfAbsent(Location location, byte[] content);

  /** How many small requests a caller should keep in flight to hide this store's latency. */
  default int parallelism() {
    return 1;
  }

  /** The most locations that one {@link #delete} takes: what fits in one request. */
  default int deleteBatchSize() {
    return 1;
  }

  /**
   * Deletes objects. One that is already missing counts as deleted.
   *
   * @return the reason for each object that could not be deleted
   */
  Map<Location, StorageException> delete(List<Location> locations);

  /**
   * Whether the deletes so far have shown that the storage at {@code location} only hides what is
   * deleted, as a versioned bucket does. It makes no request. Default: false.
   */
  default boolean keepsDeleted(Location location) {
    return false;
  }

  /**
   * Removes a folder that holds nothing, in a store whose folders outlive their files. It never
   * removes an object and never fails. Default: does nothing.
   */
  default void removeIfEmpty(Location folder) {}

  /**
   * The one spelling shared by all aliases of a location, such as symbolic links. It need not
   * exist.
   */
  default Location canonical(Location location) {
    return location;
  }

  @Override
  default void close() {}
}

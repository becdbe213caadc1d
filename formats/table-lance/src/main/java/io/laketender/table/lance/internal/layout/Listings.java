package io.laketender.table.lance.internal.layout;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.StorageException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Small reads that several parts of the adapter make. */
public final class Listings {
  private Listings() {}

  /** Every object below a folder. */
  public static List<ObjectInfo> all(ObjectStore store, Location folder) {
    try (Stream<ObjectInfo> objects = store.list(folder)) {
      return objects.toList();
    }
  }

  /** The result of a read, or empty if its object is not there, as after another's cleanup. */
  public static <T> Optional<T> unlessMissing(Supplier<T> read) {
    try {
      return Optional.of(read.get());
    } catch (StorageException e) {
      if (e.kind() == StorageException.Kind.NOT_FOUND) {
        return Optional.empty();
      }
      throw e;
    }
  }
}

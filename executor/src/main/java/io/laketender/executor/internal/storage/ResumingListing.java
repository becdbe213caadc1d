package io.laketender.executor.internal.storage;

import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.StorageException;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A listing that starts over after a failure, and passes over what it has already returned. */
final class ResumingListing implements AutoCloseable {
  private final Supplier<Stream<ObjectInfo>> opener;
  private final Set<String> returnedPaths = new HashSet<>();
  private Stream<ObjectInfo> stream = Stream.empty();
  private @Nullable Iterator<ObjectInfo> objects;

  ResumingListing(Supplier<Stream<ObjectInfo>> opener) {
    this.opener = opener;
  }

  /** The next object, or empty at the end. */
  Optional<ObjectInfo> next() {
    try {
      if (objects == null) {
        stream = opener.get();
        objects = stream.iterator();
      }
      while (objects.hasNext()) {
        ObjectInfo object = objects.next();
        if (returnedPaths.add(object.location().path())) {
          return Optional.of(object);
        }
      }
      return Optional.empty();
    } catch (StorageException e) {
      close();
      throw e;
    }
  }

  @Override
  public void close() {
    objects = null;
    stream.close();
  }
}

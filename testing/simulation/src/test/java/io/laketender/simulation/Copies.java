package io.laketender.simulation;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import java.nio.file.Files;
import java.nio.file.Path;

/** Puts objects where a native reader can reach them. */
final class Copies {
  private Copies() {}

  static void toDisk(ObjectStore store, Location folder, Path target) {
    for (ObjectInfo file : store.list(folder).toList()) {
      Path path = target.resolve(file.location().relativeTo(folder));
      Unchecked.run(() -> Files.createDirectories(path.getParent()));
      Unchecked.run(() -> Files.write(path, store.readAll(file.location())));
    }
  }
}

package io.laketender.simulation;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import java.util.Set;

/** A client that has opened one version, and goes on reading its files after it is replaced. */
record OpenReader(long version, Set<Location> files) {
  static OpenReader onLatest(World world) {
    long latest = world.versions().last();
    return new OpenReader(latest, world.filesOf(latest));
  }

  void read(ObjectStore store) {
    for (Location file : files) {
      if (store.stat(file).isEmpty()) {
        throw new AssertionError(
            "the open reader of version %d has lost %s".formatted(version, file));
      }
    }
  }
}

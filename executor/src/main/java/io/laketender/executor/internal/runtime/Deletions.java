package io.laketender.executor.internal.runtime;

import io.laketender.core.LaketenderException;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.StorageException;
import io.laketender.executor.internal.concurrent.Interrupts;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** The one wording of deletes that failed. */
public final class Deletions {
  private Deletions() {}

  /** Removes files that no commit names, even in a run that was cancelled. */
  public static void discard(ObjectStore store, List<Location> files) {
    Interrupts.despiteEarlierInterrupt(() -> throwIfAny(store.delete(files)));
  }

  public static void throwIfAny(Map<Location, StorageException> failures) {
    if (failures.isEmpty()) {
      return;
    }
    StorageException first =
        Collections.min(failures.entrySet(), Map.Entry.comparingByKey()).getValue();
    throw new LaketenderException(
        "could not delete %d unused %s (%s); remove the cause and run cleanup again"
            .formatted(
                failures.size(), failures.size() == 1 ? "file" : "files", first.getMessage()),
        first);
  }
}

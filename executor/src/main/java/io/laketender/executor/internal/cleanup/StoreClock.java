package io.laketender.executor.internal.cleanup;

import io.laketender.core.LaketenderException;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import io.laketender.core.storage.StorageException;
import io.laketender.executor.internal.concurrent.Interrupts;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Checks this host's clock against the store's before an age lets anything go. On a host that runs
 * a month ahead, the files of an open transaction would look long abandoned.
 */
public record StoreClock(ObjectStore store) {
  private static final Duration TOLERANCE = Duration.ofMinutes(1);

  /** The plan for this scope, made again as of the store's time if that is the earlier. */
  public CleanupPlan plan(
      CleanupPlan.Scope scope, Function<CleanupPlan.Scope, CleanupPlan> planning) {
    CleanupPlan plan = planning.apply(scope);
    if (!plan.restsOnClock()) {
      return plan;
    }
    Instant stored;
    try {
      stored = read(plan.history().scratchFolder());
    } catch (LaketenderException e) {
      Instant passed = newestTimeIn(plan.history().scratchFolder());
      return planning
          .apply(scope.asOf(Collections.min(List.of(scope.began(), passed))))
          .withWarning(
              "ages were measured from the newest file, since the store's clock could not be read (%s)"
                  .formatted(e.getMessage()));
    }
    // Where host and store agree, a clock that differs from both is an embedder's own choice.
    boolean hostIsRight = Duration.between(stored, Instant.now()).abs().compareTo(TOLERANCE) <= 0;
    if (hostIsRight || !stored.plus(TOLERANCE).isBefore(scope.began())) {
      return plan;
    }
    return planning
        .apply(scope.asOf(stored))
        .withWarning(
            "this host's clock says %s and the store's %s, so ages were measured by the store's; correct the clock"
                .formatted(
                    scope.began().truncatedTo(ChronoUnit.SECONDS),
                    stored.truncatedTo(ChronoUnit.SECONDS)));
  }

  /** The store's clock has reached at least this. */
  private Instant newestTimeIn(Location folder) {
    try (Stream<ObjectInfo> files = store.list(folder)) {
      return files.map(ObjectInfo::modified).max(Comparator.naturalOrder()).orElse(Instant.EPOCH);
    }
  }

  /** The file is empty, so that a full disk still takes it. */
  private Instant read(Location folder) {
    Location probe = folder.resolve(ObjectStore.stagingName(folder.resolve("clock")));
    try {
      try (ObjectWriter writer = store.create(probe)) {
        writer.finish();
      }
      return store.stat(probe).orElseThrow(() -> StorageException.notFound(probe)).modified();
    } finally {
      // One that stays behind is an orphan like any other.
      Interrupts.despiteEarlierInterrupt(() -> store.delete(List.of(probe)));
    }
  }
}

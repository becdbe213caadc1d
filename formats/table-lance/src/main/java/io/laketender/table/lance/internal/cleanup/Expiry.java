package io.laketender.table.lance.internal.cleanup;

import static java.util.Objects.requireNonNull;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.StorageException;
import io.laketender.core.table.Environment;
import io.laketender.table.lance.internal.layout.ManifestListing;
import io.laketender.table.lance.internal.layout.Refs;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CancellationException;
import java.util.function.Predicate;

/**
 * Removes manifests, oldest first. Nothing stops a tag or a branch from being made meanwhile, so
 * the refs are read again before each batch, and batches grow only while they are quick.
 */
final class Expiry {
  private static final Duration QUICK = Duration.ofMillis(250);
  private static final int GROWTH = 4;
  private static final int LARGEST_BATCH = 1000;

  private final Environment environment;
  private final ManifestListing listing;
  private final Predicate<Refs.Ref> prunable;
  private final Holds planned;
  private final Set<ObjectInfo> removed = new HashSet<>();
  private final Map<Location, StorageException> failures = new HashMap<>();
  private final List<String> warnings = new ArrayList<>();

  Expiry(Environment environment, ManifestListing listing, boolean pruneTagged) {
    this.environment = environment;
    this.listing = listing;
    Refs refs = readRefs();
    // A tag that is made or moved from now on was not meant by the user, and holds its version.
    this.prunable = pruneTagged ? Set.copyOf(refs.tags())::contains : tag -> false;
    this.planned = new Holds(refs, listing.table(), prunable);
  }

  /** What held a version when the cleanup was planned. */
  List<String> holdsOn(long version) {
    return planned.on(version);
  }

  /** Removes those of the versions that are free, and returns them. The latest never is. */
  Set<Long> remove(Set<Long> versions) {
    List<Long> oldestFirst =
        listing.versions().headMap(listing.latestVersion()).keySet().stream()
            .filter(versions::contains)
            .toList();
    VersionHint.raise(environment.store(), listing);
    Set<Long> expired = new HashSet<>();
    int size = 1;
    for (int next = 0; next < oldestFirst.size() && failures.isEmpty(); ) {
      if (Thread.currentThread().isInterrupted()) {
        throw new CancellationException();
      }
      List<Long> batch = oldestFirst.subList(next, Math.min(next + size, oldestFirst.size()));
      Instant deadline = environment.clock().instant().plus(QUICK);
      expired.addAll(removeBatch(batch));
      next += batch.size();
      boolean quick = environment.clock().instant().isBefore(deadline);
      size = quick ? Math.min(GROWTH * size, LARGEST_BATCH) : Math.max(1, size / 2);
    }
    return expired;
  }

  boolean hasRemoved(ObjectInfo manifest) {
    return removed.contains(manifest);
  }

  Map<Location, StorageException> failures() {
    return Map.copyOf(failures);
  }

  List<String> warnings() {
    return warnings;
  }

  private Set<Long> removeBatch(List<Long> batch) {
    Holds holds = new Holds(readRefs(), listing.table(), prunable);
    Set<Long> free = new TreeSet<>(batch);
    free.removeIf(version -> !holds.on(version).isEmpty());
    // Tags go first: a crash in between must not leave a tag that points at nothing.
    for (Refs.Ref tag : holds.prunedWith(free)) {
      failures.putAll(environment.store().delete(List.of(tag.file())));
      if (failures.containsKey(tag.file())) {
        free.remove(tag.version());
      } else {
        warnings.add("the tag %s of version %d was removed".formatted(tag.name(), tag.version()));
      }
    }
    failures.putAll(
        environment.store().delete(free.stream().map(each -> manifest(each).location()).toList()));
    free.removeIf(version -> failures.containsKey(manifest(version).location()));
    free.forEach(version -> removed.add(manifest(version)));
    return free;
  }

  private ObjectInfo manifest(long version) {
    return requireNonNull(listing.versions().get(version));
  }

  private Refs readRefs() {
    return Refs.read(environment.store(), environment.io(), listing.table().root());
  }
}

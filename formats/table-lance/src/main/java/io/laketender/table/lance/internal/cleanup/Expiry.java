package io.laketender.table.lance.internal.cleanup;

import static java.util.Objects.requireNonNull;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectWriter;
import io.laketender.core.storage.StorageException;
import io.laketender.core.table.Environment;
import io.laketender.table.lance.internal.layout.Listings;
import io.laketender.table.lance.internal.layout.ManifestListing;
import io.laketender.table.lance.internal.layout.Refs;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CancellationException;
import java.util.function.Predicate;

/**
 * Removes manifests, oldest first. Nothing stops a tag or a branch from being made meanwhile, so
 * the refs are read before and after each batch, and a manifest that one has come to hold is put
 * back. Batches grow only while they are quick, which keeps that gap short.
 */
final class Expiry {
  private static final Duration QUICK = Duration.ofMillis(250);
  private static final int GROWTH = 4;
  private static final long BATCH_BYTES = 32 << 20;
  private static final int LARGEST_BATCH = 1000;

  private final Environment environment;
  private final ManifestListing listing;
  private final Predicate<Refs.Ref> prunable;
  private final Holds planned;
  private final Set<ObjectInfo> removed = new HashSet<>();
  private final Map<Location, StorageException> failures = new HashMap<>();
  private final List<String> warnings = new ArrayList<>();

  /** Holds the manifests of one batch after another, since collecting them would be slow. */
  private ByteBuffer room = ByteBuffer.allocate(0);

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
    Holds holds = readHolds();
    int size = 1;
    for (int next = 0; next < oldestFirst.size() && failures.isEmpty(); ) {
      if (Thread.currentThread().isInterrupted()) {
        throw new CancellationException();
      }
      List<Long> batch =
          fitting(oldestFirst.subList(next, Math.min(next + size, oldestFirst.size())));
      Instant deadline = environment.clock().instant().plus(QUICK);
      Map<Long, ByteBuffer> leaving = release(batch, holds);
      try {
        failures.putAll(
            environment
                .store()
                .delete(leaving.keySet().stream().map(each -> manifest(each).location()).toList()));
        leaving.keySet().removeIf(version -> failures.containsKey(manifest(version).location()));
      } finally {
        holds = putBackHeld(leaving);
      }
      leaving.keySet().forEach(version -> removed.add(manifest(version)));
      expired.addAll(leaving.keySet());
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

  /** The first few, whose bytes can be held until the refs have been read again. */
  private List<Long> fitting(List<Long> versions) {
    int size = 1;
    long bytes = manifest(versions.get(0)).size();
    while (size < versions.size()
        && (bytes += manifest(versions.get(size)).size()) <= BATCH_BYTES) {
      size++;
    }
    return versions.subList(0, size);
  }

  /** Removes the tags that are to be pruned, and returns the manifests that nothing else holds. */
  private Map<Long, ByteBuffer> release(List<Long> batch, Holds holds) {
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
    return read(free);
  }

  /** Leaves out a manifest that another cleanup has taken, which is not this one's to put back. */
  private Map<Long, ByteBuffer> read(Set<Long> versions) {
    List<Long> wanted = List.copyOf(versions);
    Map<Long, ByteBuffer> places = placesFor(wanted);
    List<Optional<ByteBuffer>> found =
        environment
            .io()
            .map(
                wanted,
                environment.store().parallelism(),
                version ->
                    Listings.unlessMissing(
                        () -> read(manifest(version), requireNonNull(places.get(version)))));
    Map<Long, ByteBuffer> contents = new TreeMap<>();
    for (int index = 0; index < wanted.size(); index++) {
      long version = wanted.get(index);
      found
          .get(index)
          .ifPresentOrElse(
              content -> contents.put(version, content), () -> removed.add(manifest(version)));
    }
    return contents;
  }

  private Map<Long, ByteBuffer> placesFor(List<Long> versions) {
    long bytes = versions.stream().mapToLong(version -> manifest(version).size()).sum();
    if (bytes > room.capacity()) {
      room =
          ByteBuffer.allocate(Math.toIntExact(Math.max(bytes, Math.min(BATCH_BYTES, 2 * bytes))));
    }
    Map<Long, ByteBuffer> places = new HashMap<>();
    int position = 0;
    for (long version : versions) {
      int size = (int) manifest(version).size();
      places.put(version, room.slice(position, size));
      position += size;
    }
    return places;
  }

  private ByteBuffer read(ObjectInfo manifest, ByteBuffer place) {
    environment.store().read(manifest.location(), 0, place.duplicate());
    return place;
  }

  /** Restores, and takes out of {@code deleted}, the versions that a new ref holds. */
  private Holds putBackHeld(Map<Long, ByteBuffer> deleted) {
    // A cancelled run must finish this too, since only it has the bytes.
    boolean interrupted = Thread.interrupted();
    try {
      Holds holds = readHolds();
      deleted.forEach(
          (version, content) -> {
            if (!holds.on(version).isEmpty()) {
              putBack(manifest(version).location(), content);
              warnings.add(
                  "version %d was put back for its new %s"
                      .formatted(version, holds.on(version).get(0)));
            }
          });
      deleted.keySet().removeIf(version -> !holds.on(version).isEmpty());
      return holds;
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** This is no commit, so it claims no version: the bytes are those that were there. */
  private void putBack(Location manifest, ByteBuffer content) {
    try (ObjectWriter writer = environment.store().create(manifest)) {
      writer.write(content);
      writer.finish();
    }
  }

  private Holds readHolds() {
    return new Holds(readRefs(), listing.table(), prunable);
  }

  private ObjectInfo manifest(long version) {
    return requireNonNull(listing.versions().get(version));
  }

  private Refs readRefs() {
    return Refs.read(environment.store(), environment.io(), listing.table().root());
  }
}

package io.laketender.table.lance.internal.layout;

import io.laketender.core.LaketenderException;
import io.laketender.core.storage.CommitStore;
import io.laketender.core.storage.CommitStore.Entry;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import io.laketender.core.storage.StorageException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The versions of one branch, as a {@link CommitStore} has them. A version is committed once it is
 * claimed there; whoever comes next finishes what its writer left undone.
 *
 * @param store the plain object store, of which no put-if-absent is asked
 */
public record ExternalCommits(ObjectStore store, CommitStore commits, Location table) {
  /** While its entry stays, a writer that has stalled cannot claim an expired version anew. */
  private static final Duration LONGEST_STALL = Duration.ofHours(1);

  /**
   * Leaves no entry that names a staged manifest, from which Lance would revive an expired version.
   */
  public void prepareExpiry(ManifestListing listing) {
    Optional<Entry> latest = latest();
    if (latest.isEmpty()) {
      return;
    }
    finishUpTo(latest.get(), listing.latestVersion());
    for (Entry entry : commits.list(table, 0)) {
      if (entry.version() < latest.get().version() && isStaged(entry)) {
        commits.replace(table, new Entry(entry.version(), finalName(entry), entry.size()));
      }
    }
  }

  /** Removes the entries of versions that are gone, and that were overtaken long enough ago. */
  public void forgetExpired(ManifestListing listing, Instant now) {
    for (Entry entry : commits.list(table, 0)) {
      Map.Entry<Long, ObjectInfo> later = listing.versions().higherEntry(entry.version());
      if (later != null
          && !listing.versions().containsKey(entry.version())
          && later.getValue().modified().isBefore(now.minus(LONGEST_STALL))) {
        commits.remove(table, entry.version());
      }
    }
  }

  Optional<Entry> latest() {
    return commits.latest(table);
  }

  /** Returns false if the version was taken, perhaps by an earlier try of this very call. */
  boolean commit(Location manifest, long version, byte[] content) {
    Entry latest =
        latest()
            .orElseThrow(
                () ->
                    refusal(
                        "the commit store has no version of this table, so its writers may commit"
                            + " elsewhere; name the store that they use, or let one of them commit"
                            + " through this one first"));
    if (latest.version() >= version) {
      return false;
    }
    finishUpTo(latest, version - 1);
    Entry claim = new Entry(version, StagedManifests.freshName(manifest), content.length);
    write(store, claim.manifest(), content);
    if (!claim(claim)) {
      store.delete(List.of(claim.manifest()));
      return false;
    }
    try {
      return finishOrYield(claim);
    } catch (LaketenderException e) {
      // The claim stands, and the next writer or cleanup finishes it.
      return true;
    }
  }

  /** Where an entry's manifest belongs. Nothing else is copied or deleted on an entry's word. */
  Location finalName(Entry entry) {
    Location target = StagedManifests.targetOf(entry.manifest()).orElse(entry.manifest());
    if (!target.parent().equals(table.resolve(TableFolder.VERSIONS))
        || ManifestNaming.versionOf(target) != entry.version()) {
      throw refusal(
          "the commit store has %s for version %d, which is not its manifest; correct that entry"
              .formatted(entry.manifest(), entry.version()));
    }
    return target;
  }

  StorageException missing(Entry entry) {
    return refusal(
        "the commit store has version %d, but %s is missing; run repair --from BACKUP on the plain location, or remove the entries that an earlier table of this name left"
            .formatted(entry.version(), entry.manifest()));
  }

  static void write(ObjectStore store, Location file, byte[] content) {
    try (ObjectWriter writer = store.create(file)) {
      writer.write(ByteBuffer.wrap(content));
      writer.finish();
    }
  }

  private boolean claim(Entry claim) {
    try {
      if (commits.putIfAbsent(table, claim)) {
        return true;
      }
    } catch (StorageException e) {
      // After any other failure the claim may yet land, and then needs its file.
      if (e.kind() == StorageException.Kind.PERMANENT) {
        store.delete(List.of(claim.manifest()));
      }
      throw e;
    }
    return commits.list(table, claim.version()).stream()
        .anyMatch(entry -> entry.manifest().equals(claim.manifest()));
  }

  /** A writer that passes the commit store by may have just taken the final name; it keeps it. */
  private boolean finishOrYield(Entry claim) {
    if (finish(claim)) {
      return true;
    }
    Location theirs = finalName(claim);
    release(claim, store.stat(theirs).orElseThrow(() -> StorageException.notFound(theirs)).size());
    return false;
  }

  /** The store's writers would overwrite, and not build on, a version that it does not know. */
  private void finishUpTo(Entry latest, long versionInTable) {
    if (latest.version() < versionInTable || (isStaged(latest) && !finish(latest))) {
      throw refusal(
          "version %d was committed without the commit store, whose writers would overwrite it; stop the writers, and open that version by its number through the store, which records it"
              .formatted(versionInTable));
    }
  }

  /** Gives a staged manifest its final name, unless another manifest has that. */
  private boolean finish(Entry staged) {
    Location target = finalName(staged);
    // In this order, since whoever else finishes it deletes the first only once the second is
    // there.
    Optional<byte[]> content = Listings.unlessMissing(() -> store.readAll(staged.manifest()));
    Optional<byte[]> existing = Listings.unlessMissing(() -> store.readAll(target));
    byte[] manifest = content.or(() -> existing).orElseThrow(() -> missing(staged));
    if (existing.isEmpty()) {
      write(store, target, manifest);
    } else if (!Arrays.equals(manifest, existing.get())) {
      return false;
    }
    release(staged, manifest.length);
    return true;
  }

  private void release(Entry staged, long finalSize) {
    commits.replace(table, new Entry(staged.version(), finalName(staged), finalSize));
    // If this fails, a cleanup takes the file.
    store.delete(List.of(staged.manifest()));
  }

  private boolean isStaged(Entry entry) {
    return !finalName(entry).equals(entry.manifest());
  }

  private StorageException refusal(String problem) {
    return new StorageException(StorageException.Kind.PERMANENT, table, problem, null);
  }
}

package io.laketender.core.table;

import io.laketender.core.LaketenderException;
import io.laketender.core.option.Cutoff;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.plan.UnreachedFile;
import io.laketender.core.plan.Version;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.StorageException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/**
 * The versions of a {@link ManifestStore}, loaded for one cleanup. The order of use is the order of
 * the methods, so that a crash at any point leaves only unreferenced files.
 */
public interface History {
  /** Oldest first. */
  List<Version> versions();

  /** The call's retention, else the stored one, else the format's default. */
  Retention retention();

  /** What the user should know, such as files that are left alone. */
  List<String> warnings();

  /**
   * Lists the files that nothing would reach without the {@code expired} versions. Changes nothing,
   * and may be asked several times. <b>What it returns may be deleted.</b>
   *
   * @throws LaketenderException if a file that is reached does not exist
   */
  List<UnreachedFile> unreachedWithout(Set<Long> expired);

  /**
   * Forecasts {@link #unreachedWithout} for after the {@code planned} tasks are committed, when
   * even today's latest version may be among the {@code expired}. The default leaves out the tasks'
   * files.
   */
  default List<UnreachedFile> unreachedAfter(List<RewriteTask> planned, Set<Long> expired) {
    Set<Long> older = new HashSet<>(expired);
    versions().stream().map(Version::number).max(Long::compare).ifPresent(older::remove);
    return unreachedWithout(older);
  }

  /**
   * The bytes of the files that would go sooner or later without the {@code expired} versions, for
   * reports. The default counts {@link #unreachedWithout}; a format may add files that it keeps for
   * a while after the last version has left them.
   */
  default long bytesFreedWithout(Set<Long> expired) {
    return unreachedWithout(expired).stream().mapToLong(unreached -> unreached.file().size()).sum();
  }

  /**
   * From when a cleanup may take the files that the {@code planned} tasks replace {@code now};
   * empty if age alone does not decide that. The default is when today's versions expire.
   */
  default Optional<Instant> replacedFilesExpire(List<RewriteTask> planned, Instant now) {
    return retention()
        .olderThan()
        .filter(Cutoff.Age.class::isInstance)
        .map(cutoff -> now.plus(Duration.between(cutoff.resolve(now), now)));
  }

  /** The bytes of all files that the format owns here, versions' metadata included, if known. */
  default OptionalLong storedBytes() {
    return OptionalLong.empty();
  }

  /** The stored limit on this cleanup's delete requests per second. */
  default OptionalLong deleteRequestsPerSecond() {
    return OptionalLong.empty();
  }

  /** The bytes that these versions themselves take, such as their manifests. */
  long metadataBytes(Set<Long> versions);

  /**
   * Removes versions, except any that have come to be held meanwhile, and returns those removed.
   */
  Set<Long> expire(Set<Long> versions);

  /** The files that {@link #expire} failed to delete. Their versions stay, and the run fails. */
  default Map<Location, StorageException> undeleted() {
    return Map.of();
  }

  /** Reads refs and newer versions again, and returns the files that nothing remaining reaches. */
  List<UnreachedFile> stillUnreached(List<UnreachedFile> files);

  /** Told which files are gone, for a format that keeps a list of files to delete. */
  default void deleted(List<Location> files) {}
}

package io.laketender.planner.internal;

import io.laketender.core.option.Cutoff;
import io.laketender.core.plan.UnreachedFile;
import io.laketender.core.plan.Version;
import io.laketender.core.table.Retention;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Applies a retention as of one moment. Pure, and linear in the number of versions. */
public final class RetentionPlanner {
  private final Retention retention;
  private final Instant now;

  public RetentionPlanner(Retention retention, Instant now) {
    this.retention = retention;
    this.now = now;
  }

  /** Whether a cutoff is the age 0, which spares nothing, whatever the writers' clocks said. */
  public static boolean sparesNothing(Cutoff cutoff) {
    return cutoff instanceof Cutoff.Age age && age.age().isZero();
  }

  /**
   * Chooses among {@code versions}, which are oldest first. The latest always stays.
   *
   * @param keepFrom this version and all newer ones stay too
   */
  public Expiry expiry(List<Version> versions, long keepFrom) {
    long newestKept = Math.max(1, retention.retainVersions().orElse(1));
    Map<Boolean, List<Version>> byFreedom =
        versions.stream()
            .limit(hasLimit() ? Math.max(0, versions.size() - newestKept) : 0)
            .filter(version -> version.number() < keepFrom && isOld(version) && isChosen(version))
            .collect(Collectors.partitioningBy(version -> version.heldBy().isEmpty()));
    return new Expiry(
        byFreedom.getOrDefault(true, List.of()), byFreedom.getOrDefault(false, List.of()));
  }

  /** Whether a file that nothing reaches is also too old to be a writer's uncommitted work. */
  public boolean mayDelete(UnreachedFile unreached) {
    return unreached.verified()
        || !unreached.file().modified().isAfter(retention.unverified().resolve(now));
  }

  private boolean hasLimit() {
    return retention.olderThan().isPresent()
        || retention.retainVersions().isPresent()
        || !retention.onlyVersions().isEmpty();
  }

  private boolean isOld(Version version) {
    return retention
        .olderThan()
        .map(cutoff -> sparesNothing(cutoff) || version.committed().isBefore(cutoff.resolve(now)))
        .orElse(true);
  }

  private boolean isChosen(Version version) {
    return retention.onlyVersions().isEmpty()
        || retention.onlyVersions().contains(version.number());
  }
}

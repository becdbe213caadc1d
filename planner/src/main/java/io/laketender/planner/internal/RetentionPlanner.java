package io.laketender.planner.internal;

import io.laketender.core.option.Cutoff;
import io.laketender.core.plan.UnreachedFile;
import io.laketender.core.plan.Version;
import io.laketender.core.table.CleanupPolicy;
import io.laketender.core.table.Retention;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Applies a cleanup's policy as of one moment. Pure, and linear in the number of versions. */
public final class RetentionPlanner {
  /** A count says nothing of time, but an open transaction needs the versions since it began. */
  private static final Cutoff AGE_UNDER_A_COUNT = Cutoff.age(Duration.ofHours(1));

  private final Retention retention;
  private final CleanupPolicy.Orphans orphans;
  private final Instant now;

  public RetentionPlanner(CleanupPolicy policy, Instant now) {
    this.retention = policy.retention();
    this.orphans = policy.orphans();
    this.now = now;
  }

  /**
   * Chooses among {@code versions}, which are oldest first. The latest always stays.
   *
   * @param keepFrom this version and all newer ones stay too
   */
  public Expiry expiry(List<Version> versions, long keepFrom) {
    long newestKept = Math.max(1, retention.retainVersions().orElse(1));
    Thinner thinner = new Thinner(retention.thinning(), versions, now);
    List<Version> expired = new ArrayList<>();
    List<Version> held = new ArrayList<>();
    List<Version> withinMinimum = new ArrayList<>();
    Cutoff minimum = Cutoff.age(retention.minimum());
    for (int index = 0; index < versions.size() - newestKept; index++) {
      Version version = versions.get(index);
      Instant replaced = replaced(version, versions.get(index + 1));
      if (version.number() < keepFrom
          && (letsGo(version, replaced) || thinner.drops(version, replaced))) {
        if (!version.heldBy().isEmpty()) {
          held.add(version);
        } else {
          (isOld(replaced, minimum) ? expired : withinMinimum).add(version);
        }
      }
    }
    return new Expiry(expired, held, withinMinimum);
  }

  /**
   * Whether a file that nothing reaches may go. One that no version ever named must be too old for
   * a writer's uncommitted work, and the history must have moved past it.
   */
  public boolean mayDelete(UnreachedFile unreached, Instant latestCommit) {
    Instant written = unreached.file().modified();
    return unreached.verified()
        || (!written.isAfter(orphans.olderThan().resolve(now))
            && (orphans.evenAfterLatestCommit() || !written.isAfter(latestCommit)));
  }

  /** Whether this choice could be wrong if the clock is. */
  public boolean restsOnClock(Expiry expiry, List<UnreachedFile> deletable) {
    boolean hasAges = retention.olderThan().filter(Cutoff::sparesNothing).isEmpty();
    boolean expiresByAge =
        (hasAges && retention.onlyVersions().isEmpty()) || !retention.minimum().isZero();
    return (expiresByAge && !expiry.expired().isEmpty())
        || deletable.stream()
            .anyMatch(file -> file.verified() ? hasAges : !orphans.olderThan().sparesNothing());
  }

  /** A successor from a writer with a slow clock cannot make a version older than it is. */
  private static Instant replaced(Version version, Version next) {
    return next.committed().isAfter(version.committed()) ? next.committed() : version.committed();
  }

  private boolean letsGo(Version version, Instant replaced) {
    if (!retention.onlyVersions().isEmpty()) {
      return retention.onlyVersions().contains(version.number());
    }
    boolean countAlone = retention.retainVersions().isPresent() && retention.thinning().isEmpty();
    return retention
        .olderThan()
        .or(() -> countAlone ? Optional.of(AGE_UNDER_A_COUNT) : Optional.empty())
        .filter(cutoff -> isOld(replaced, cutoff))
        .isPresent();
  }

  private boolean isOld(Instant replaced, Cutoff cutoff) {
    return cutoff.sparesNothing() || replaced.isBefore(cutoff.resolve(now));
  }
}

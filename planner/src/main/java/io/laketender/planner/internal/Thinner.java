package io.laketender.planner.internal;

import io.laketender.core.option.Cutoff;
import io.laketender.core.plan.Version;
import io.laketender.core.table.Retention;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the old versions that are not the newest of their interval. */
final class Thinner {
  private record Bucket(Retention.Thinning rule, long interval) {}

  private final List<Retention.Thinning> rules;
  private final Instant anchor;
  private final Map<Bucket, Version> newest = new HashMap<>();

  Thinner(List<Retention.Thinning> rules, List<Version> versions, Instant now) {
    this.rules = rules;
    // Ages count from the latest commit, so an idle table keeps its last days whole.
    this.anchor =
        versions.isEmpty()
            ? now
            : Collections.min(List.of(now, versions.get(versions.size() - 1).committed()));
    for (Version version : versions) {
      bucketOf(version).ifPresent(bucket -> newest.merge(bucket, version, Thinner::newer));
    }
  }

  boolean drops(Version version, Instant replaced) {
    return bucketOf(version)
        .filter(bucket -> isOld(replaced, rules.get(0)) && !version.equals(newest.get(bucket)))
        .isPresent();
  }

  private Optional<Bucket> bucketOf(Version version) {
    long millis = version.committed().toEpochMilli();
    return rules.stream()
        .filter(rule -> isOld(version.committed(), rule))
        .reduce((younger, older) -> older)
        .map(
            rule ->
                new Bucket(rule, Math.floorDiv(millis, Math.max(1, rule.interval().toMillis()))));
  }

  private boolean isOld(Instant moment, Retention.Thinning rule) {
    return moment.isBefore(Cutoff.age(rule.olderThan()).resolve(anchor));
  }

  private static Version newer(Version earlier, Version later) {
    return later.committed().isBefore(earlier.committed()) ? earlier : later;
  }
}

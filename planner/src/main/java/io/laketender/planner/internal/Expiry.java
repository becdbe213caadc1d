package io.laketender.planner.internal;

import io.laketender.core.plan.Version;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The versions that a retention lets go, oldest first.
 *
 * @param held those that would expire but for a tag or a branch
 * @param withinMinimum those that would expire but for the minimum retention
 */
public record Expiry(List<Version> expired, List<Version> held, List<Version> withinMinimum) {
  public Expiry {
    expired = List.copyOf(expired);
    held = List.copyOf(held);
    withinMinimum = List.copyOf(withinMinimum);
  }

  public Set<Long> expiredNumbers() {
    return expired.stream().map(Version::number).collect(Collectors.toSet());
  }
}

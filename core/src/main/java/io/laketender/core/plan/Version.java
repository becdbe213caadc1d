package io.laketender.core.plan;

import java.time.Instant;
import java.util.List;

/**
 * One entry of a history.
 *
 * @param heldBy what keeps it from expiring, such as "tag v1" or "branch dev"
 */
public record Version(long number, Instant committed, List<String> heldBy) {
  public Version {
    heldBy = List.copyOf(heldBy);
  }
}

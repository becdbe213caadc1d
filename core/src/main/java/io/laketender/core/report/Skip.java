package io.laketender.core.report;

import java.util.List;

/**
 * Fragments that were left as they are, and why. The reason is for people, and its wording may
 * change.
 */
public record Skip(String reason, List<Long> fragmentIds) {
  public Skip {
    fragmentIds = List.copyOf(fragmentIds);
  }
}

package io.laketender.core.report;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Fragments that were left as they are, and why. The reason is for people, and its wording may
 * change.
 *
 * @param blocked whether they were due for a rewrite that could not be done, rather than in no need
 *     of one or left out on request
 */
public record Skip(String reason, List<Long> fragmentIds, boolean blocked) {
  public Skip {
    fragmentIds = List.copyOf(fragmentIds);
  }

  /** Fragments that need no work, or that were left out on request. */
  public Skip(String reason, List<Long> fragmentIds) {
    this(reason, fragmentIds, false);
  }

  /** One skip for all that have the same reason, in order of first appearance. */
  public static List<Skip> merged(List<Skip> skips) {
    Map<Skip, List<Long>> ids = new LinkedHashMap<>();
    for (Skip skip : skips) {
      ids.computeIfAbsent(skip.of(List.of()), unused -> new ArrayList<>()).addAll(skip.fragmentIds);
    }
    return ids.entrySet().stream().map(same -> same.getKey().of(same.getValue())).toList();
  }

  private Skip of(List<Long> ids) {
    return new Skip(reason, ids, blocked);
  }
}

package io.laketender.executor.internal.fleet;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Makes whatever keeps failing sit out 1, 3, 7... polls, for up to about an hour. */
final class PollBackoff {
  private static final Duration LONGEST_WAIT = Duration.ofHours(1);

  private record Pause(long gap, long nextTry) {}

  private final Map<String, Pause> byName = new HashMap<>();
  private final Set<String> tried = new HashSet<>();
  private long poll;

  void nextPoll() {
    poll++;
    tried.clear();
  }

  /** Whether its wait is over. If so, it counts as tried in this poll. */
  boolean mayTry(String name) {
    Pause pause = byName.get(name);
    if (pause != null && pause.nextTry() > poll) {
      return false;
    }
    tried.add(name);
    return true;
  }

  /** Ends a poll: what was tried and is not among the {@code failed} has recovered. */
  void settle(Set<String> failed, Duration interval) {
    long longestGap = Math.max(1, LONGEST_WAIT.dividedBy(interval));
    byName.keySet().removeIf(name -> tried.contains(name) && !failed.contains(name));
    for (String name : failed) {
      Pause before = byName.getOrDefault(name, new Pause(1, 0));
      long gap = Math.min(longestGap, before.gap() * 2);
      byName.put(name, new Pause(gap, poll + gap));
    }
  }
}

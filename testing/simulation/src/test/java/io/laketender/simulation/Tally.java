package io.laketender.simulation;

import static java.util.stream.Collectors.joining;

import java.util.Map;
import java.util.TreeMap;

/** How often each thing happened, which shows that the histories were not idle. */
final class Tally {
  private final Map<String, Long> counts = new TreeMap<>();

  void count(String event) {
    count(event, 1);
  }

  synchronized void count(String event, long times) {
    counts.merge(event, times, Long::sum);
  }

  synchronized long of(String event) {
    return counts.getOrDefault(event, 0L);
  }

  @Override
  public synchronized String toString() {
    return counts.entrySet().stream()
        .map(count -> "%,12d %s%n".formatted(count.getValue(), count.getKey()))
        .collect(joining());
  }
}

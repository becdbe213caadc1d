package io.laketender.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * What each version must hold. Only the writer tells it of changes: a version that maintenance adds
 * has the rows of the one before.
 */
final class Model {
  private final NavigableMap<Long, List<Row>> written = new TreeMap<>(Map.of(0L, List.of()));
  private final NavigableMap<Long, Instant> retained = new TreeMap<>();
  private final Set<Long> revived = new HashSet<>();
  private final Set<Long> tagged = new TreeSet<>();

  List<Row> latest() {
    return written.lastEntry().getValue();
  }

  List<Row> at(long version) {
    return written.floorEntry(version).getValue();
  }

  /** Notes a commit in which the {@code added} rows took the place of those with these ids. */
  void commit(long version, Collection<Long> removed, List<Row> added) {
    Stream<Row> kept = latest().stream().filter(row -> !removed.contains(row.id()));
    commit(version, Stream.concat(kept, added.stream()));
  }

  void commit(long version, Stream<Row> rows) {
    written.put(version, Row.sorted(rows));
  }

  Set<Long> retained() {
    return retained.keySet();
  }

  Set<Long> tagged() {
    return tagged;
  }

  /** Versions that a stalled commit wrote under a number that had been used and had expired. */
  Set<Long> revived() {
    return revived;
  }

  /** Checks which versions there are after a step, and returns how many the step expired. */
  int observe(NavigableSet<Long> found, Policy policy, Instant now) {
    long latestBefore = retained.isEmpty() ? -1 : retained.lastKey();
    assertThat(found.last()).as("the latest version").isGreaterThanOrEqualTo(latestBefore);
    assertThat(found).as("versions, which must include the tagged").containsAll(tagged);
    List<Long> gone = retained.keySet().stream().filter(each -> !found.contains(each)).toList();
    for (long version : gone) {
      assertThat(
              policy.lets(Duration.between(retained.remove(version), now), found.last() - version))
          .as("whether %s lets version %d expire", policy, version)
          .isTrue();
    }
    revived.clear();
    for (long version : found) {
      if (version > latestBefore) {
        retained.put(version, now);
      } else if (!retained.containsKey(version)) {
        revived.add(version);
      }
    }
    return gone.size();
  }
}

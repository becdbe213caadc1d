package io.laketender.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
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
  private final NavigableSet<Long> retained = new TreeSet<>();
  private final Map<Long, Instant> replaced = new HashMap<>();
  private final Set<Long> revived = new HashSet<>();
  private final Set<Long> tagged = new TreeSet<>();

  List<Row> latest() {
    return written.lastEntry().getValue();
  }

  /** The id of the row that a steady writer keeps updating, unless the table is empty. */
  List<Long> hotRow() {
    return latest().stream().map(Row::id).limit(1).toList();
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
    return retained;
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
    long latestBefore = retained.isEmpty() ? -1 : retained.last();
    assertThat(found.last()).as("the latest version").isGreaterThanOrEqualTo(latestBefore);
    assertThat(found).as("versions, which must include the tagged").containsAll(tagged);
    for (long version = latestBefore; version < found.last(); version++) {
      replaced.put(version, now);
    }
    List<Long> gone = retained.stream().filter(each -> !found.contains(each)).toList();
    for (long version : gone) {
      retained.remove(version);
      assertThat(policy.lets(Duration.between(replaced.get(version), now), found.last() - version))
          .as("whether %s lets version %d expire", policy, version)
          .isTrue();
    }
    revived.clear();
    for (long version : found) {
      if (version > latestBefore) {
        retained.add(version);
      } else if (!retained.contains(version)) {
        revived.add(version);
      }
    }
    return gone.size();
  }
}

package io.laketender.table.lance.internal.compaction;

import static java.util.stream.Collectors.joining;

import io.laketender.core.table.Environment;
import io.laketender.table.lance.index.IndexMaintainer;
import io.laketender.table.lance.index.TableIndexes;
import io.laketender.table.lance.internal.layout.FilePaths;
import io.laketender.table.lance.internal.layout.TableHead;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.IndexSegment;
import io.laketender.table.lance.proto.Uuid;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** What the indexes that cover a fragment mean for rewriting it. */
final class IndexCoverage {
  private final TableIndexes indexes;
  private final IndexMaintainer maintainer;
  private final Environment environment;
  private final Map<Uuid, Optional<String>> obstacles;

  /** Looks at a version. The {@code obstacles} found before are kept, since files never change. */
  IndexCoverage(
      Environment environment,
      IndexMaintainer maintainer,
      TableHead head,
      Map<Uuid, Optional<String>> obstacles) {
    this.obstacles = obstacles;
    this.indexes = new TableIndexes(environment.store(), head);
    this.maintainer = maintainer;
    this.environment = environment;
  }

  TableIndexes indexes() {
    return indexes;
  }

  /** The segments that cover a fragment. A segment covers all of a new fragment or none of it. */
  List<String> segmentsOver(long fragmentId) {
    return indexes.covering(fragmentId).stream().map(FilePaths::folderName).toList();
  }

  /** Why the fragment may not be rewritten, if an index is in the way. */
  Optional<String> obstacleTo(DataFragment fragment) {
    Map<String, Set<String>> namesByReason = new TreeMap<>();
    for (IndexSegment segment : indexes.covering(fragment.getId())) {
      obstacles
          .computeIfAbsent(
              segment.getUuid(), unused -> maintainer.obstacle(segment, indexes, environment))
          .ifPresent(
              reason ->
                  namesByReason
                      .computeIfAbsent(reason, unused -> new TreeSet<>())
                      .add(segment.getName()));
    }
    if (namesByReason.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        namesByReason.entrySet().stream()
            .map(
                each ->
                    "covered by an index (%s), which is not remapped: %s"
                        .formatted(String.join(", ", each.getValue()), each.getKey()))
            .collect(joining("; ")));
  }
}

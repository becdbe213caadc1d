package io.laketender.table.lance.internal.compaction;

import static java.util.stream.Collectors.joining;

import io.laketender.core.storage.ObjectStore;
import io.laketender.table.lance.index.IndexMaintainer;
import io.laketender.table.lance.index.TableIndexes;
import io.laketender.table.lance.internal.layout.FilePaths;
import io.laketender.table.lance.internal.layout.TableHead;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.IndexSegment;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** What the indexes that cover a fragment mean for rewriting it. */
final class IndexCoverage {
  private final TableIndexes indexes;
  private final IndexMaintainer.Obstacles obstacles;

  IndexCoverage(ObjectStore store, TableHead head, IndexMaintainer.Obstacles obstacles) {
    this.indexes = new TableIndexes(store, head);
    this.obstacles = obstacles;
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
          .to(fragment, segment, indexes)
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

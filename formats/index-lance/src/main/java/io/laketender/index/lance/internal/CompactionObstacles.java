package io.laketender.index.lance.internal;

import io.laketender.core.option.Options;
import io.laketender.core.table.Environment;
import io.laketender.index.lance.internal.fold.Refill;
import io.laketender.index.lance.internal.remap.Segments;
import io.laketender.table.lance.index.IndexMaintainer;
import io.laketender.table.lance.index.TableIndexes;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.IndexSegment;
import io.laketender.table.lance.proto.Uuid;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Keeps a compaction from rows that an index could neither follow nor be given again. */
final class CompactionObstacles implements IndexMaintainer.Obstacles {
  private final Environment environment;
  private final Options options;
  private final Map<Uuid, Optional<String>> toRemap = new HashMap<>();
  private final Map<String, Optional<String>> toRefill = new HashMap<>();

  CompactionObstacles(Environment environment, Options options) {
    this.environment = environment;
    this.options = options;
  }

  @Override
  public Optional<String> to(DataFragment fragment, IndexSegment segment, TableIndexes indexes) {
    Segments segments = new Segments(environment, indexes);
    Optional<String> obstacle =
        toRemap.computeIfAbsent(segment.getUuid(), unused -> segments.obstacleTo(segment));
    if (obstacle.isPresent() || !segments.wouldLose(segment, fragment)) {
      return obstacle;
    }
    return toRefill
        .computeIfAbsent(
            segment.getName(), name -> Refill.obstacle(environment, options, indexes, name))
        .map(reason -> "it would lose their rows for good, as " + reason);
  }
}

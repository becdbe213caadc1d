package io.laketender.index.lance.internal.fold;

import io.laketender.index.lance.internal.build.LiveRows;
import io.laketender.index.lance.internal.segment.StoredSegment;
import io.laketender.table.lance.proto.Uuid;
import java.util.Set;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * Finds the segments that still hold old values of rows that are about to be indexed again.
 *
 * <p>An update leaves such entries behind if the row keeps its address or its stable id. Lance
 * ignores them while no segment covers the row. Once one does, they would be answers again.
 */
final class StaleEntries {
  private final Roaring64NavigableMap rows;
  private final Set<Uuid> olderThanRows;

  StaleEntries(LiveRows unindexed) {
    this.rows = unindexed.set();
    this.olderThanRows = rows.isEmpty() ? Set.of() : unindexed.olderSegments();
  }

  /** The history usually shows that a segment is older than the rows. If not, it is read. */
  boolean mayBeIn(StoredSegment segment) {
    if (rows.isEmpty() || olderThanRows.contains(segment.entry().getUuid())) {
      return false;
    }
    if (!segment.listsItsRows()) {
      return true;
    }
    Roaring64NavigableMap both = segment.rows();
    both.and(rows);
    return !both.isEmpty();
  }
}

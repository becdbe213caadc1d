package io.laketender.index.lance.internal.fold;

import io.laketender.core.storage.ObjectStore;
import io.laketender.index.lance.internal.build.IndexedColumn;
import io.laketender.index.lance.internal.build.LiveRows;
import io.laketender.index.lance.internal.segment.IndexSkippedException;
import io.laketender.index.lance.internal.segment.SegmentFormats;
import io.laketender.index.lance.internal.segment.StoredSegment;
import io.laketender.table.lance.index.IndexKind;
import io.laketender.table.lance.index.TableIndexes;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.IndexSegment;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.roaringbitmap.RoaringBitmap;

/** One index at one version: its segments, and the rows under them and outside them. */
final class IndexState {
  private final ObjectStore store;
  private final TableIndexes indexes;
  private final List<IndexSegment> segments;
  private final List<DataFragment> unindexed;
  private final Map<IndexSegment, StoredSegment> stored = new HashMap<>();
  private final Map<Long, RoaringBitmap> deletions = new HashMap<>();

  IndexState(ObjectStore store, TableIndexes indexes, String name) {
    this.store = store;
    this.indexes = indexes;
    this.segments = indexes.byName().getOrDefault(name, List.of());
    this.unindexed = indexes.unindexed(name);
  }

  TableIndexes indexes() {
    return indexes;
  }

  List<IndexSegment> segments() {
    return segments;
  }

  IndexKind kind() {
    return IndexKind.of(segments.get(0));
  }

  /** The largest segment, whose parameters a new one gets. */
  IndexSegment model() {
    return Collections.max(segments, Comparator.comparingLong(this::liveRows));
  }

  IndexedColumn column() {
    return IndexedColumn.of(indexes.version().schema(), model().getFields(0));
  }

  StoredSegment stored(IndexSegment segment) {
    return stored.computeIfAbsent(
        segment, each -> new StoredSegment(store, indexes.folderOf(each), each));
  }

  /** Throws an {@link IndexSkippedException} if no builder could make another segment of it. */
  void requireBuildable() {
    for (IndexSegment segment : segments) {
      if (SegmentFormats.storedKind(segment) == IndexKind.UNKNOWN
          || SegmentFormats.isFromLaterLance(segment)) {
        throw new IndexSkippedException(
            "it is of a kind or version that this release does not know; update it with Lance");
      }
      if (segment.getFieldsCount() != 1 || segment.getCoveringFieldsCount() > 0) {
        throw new IndexSkippedException("it holds several columns; update it with Lance");
      }
    }
    if (indexes.version().keepsDictionariesInManifest()) {
      throw new IndexSkippedException(
          "the table keeps dictionaries in its manifest; update it with Lance");
    }
    if (indexes.memWal().isPresent()) {
      throw new IndexSkippedException(
          "the table's write-ahead log tracks its indexes; update them with Lance");
    }
  }

  long newRows() {
    return liveRows(unindexed);
  }

  LiveRows gatherNewRows() {
    LiveRows rows = new LiveRows(indexes.version(), model());
    unindexed.forEach(fragment -> rows.add(fragment, deleted(fragment)));
    return rows;
  }

  /** The fragments that are left to a new segment once these are gone. */
  List<DataFragment> fragmentsWithout(List<IndexSegment> replaced) {
    List<IndexSegment> kept = segments.stream().filter(each -> !replaced.contains(each)).toList();
    return indexes.version().fragments().stream()
        .filter(fragment -> fragment.getPhysicalRows() > 0)
        .filter(fragment -> kept.stream().noneMatch(each -> indexes.covers(each, fragment.getId())))
        .toList();
  }

  long liveRows(IndexSegment segment) {
    return liveRows(
        indexes.version().fragments().stream()
            .filter(fragment -> indexes.covers(segment, fragment.getId()))
            .toList());
  }

  long liveRows(List<DataFragment> fragments) {
    long rows = 0;
    for (DataFragment fragment : fragments) {
      long recorded = fragment.getDeletionFile().getDeletedRows();
      rows +=
          fragment.getPhysicalRows()
              - (recorded > 0 ? recorded : deleted(fragment).getLongCardinality());
    }
    return rows;
  }

  private RoaringBitmap deleted(DataFragment fragment) {
    return deletions.computeIfAbsent(
        fragment.getId(), id -> indexes.version().deletedRows(fragment));
  }
}

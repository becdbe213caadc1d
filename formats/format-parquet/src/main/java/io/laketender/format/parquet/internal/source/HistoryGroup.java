package io.laketender.format.parquet.internal.source;

import io.laketender.format.parquet.internal.model.MergeHistory;
import io.laketender.format.parquet.internal.model.Rewrite;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.longlong.Roaring64Bitmap;

/**
 * Deleted rows of a merge's inputs that go into one file.
 *
 * <p>DuckLake's change feed dates the deletions from a file by row id. Two versions of a row in one
 * file would both get the date of one, so inputs that share a row id go to different groups.
 */
public final class HistoryGroup {
  private final List<Source> sources = new ArrayList<>();
  private final List<long[]> snapshots = new ArrayList<>();

  /** Empty if not known, and then the group takes no further input. */
  private final Optional<Roaring64Bitmap> rowIds;

  private HistoryGroup(Optional<Roaring64Bitmap> rowIds) {
    this.rowIds = rowIds;
  }

  public static List<HistoryGroup> of(FileAccess access, Rewrite merge, MergeHistory history) {
    List<HistoryGroup> groups = new ArrayList<>();
    List<Source> inputs = Source.open(access, merge.inputs());
    List<DeletedRows> deletes =
        access.readAll(history.deletes(), dated -> DeleteFiles.read(access, dated));
    for (int input = 0; input < inputs.size(); input++) {
      RoaringBitmap kept = deletes.get(input).positionsSince(history.oldestSnapshot());
      if (!kept.isEmpty()) {
        Source source = inputs.get(input).keeping(kept);
        HistoryGroup group = groupFor(source.liveRowIds(), groups);
        group.sources.add(source);
        group.snapshots.add(deletes.get(input).snapshotsOf(kept.toArray()));
      }
    }
    return groups;
  }

  /** The inputs, in which only the group's rows count as live. */
  public List<Source> sources() {
    return sources;
  }

  /** When each row was deleted, by its position in a file of the group's rows. */
  public DeletedRows deletes() {
    DeletedRows rows = new DeletedRows();
    int position = 0;
    for (long[] ofInput : snapshots) {
      for (long snapshot : ofInput) {
        rows.add(position++, snapshot);
      }
    }
    return rows;
  }

  private static HistoryGroup groupFor(Optional<Roaring64Bitmap> ids, List<HistoryGroup> groups) {
    for (HistoryGroup group : groups) {
      if (ids.isPresent()
          && group.rowIds.isPresent()
          && !Roaring64Bitmap.intersects(ids.get(), group.rowIds.get())) {
        group.rowIds.get().or(ids.get());
        return group;
      }
    }
    groups.add(new HistoryGroup(ids));
    return groups.get(groups.size() - 1);
  }
}

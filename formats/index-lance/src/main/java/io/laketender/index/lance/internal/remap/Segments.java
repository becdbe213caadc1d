package io.laketender.index.lance.internal.remap;

import io.laketender.core.DamagedFileException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.storage.StorageException;
import io.laketender.core.table.Environment;
import io.laketender.index.lance.internal.segment.IndexSkippedException;
import io.laketender.index.lance.internal.segment.SegmentFormats;
import io.laketender.index.lance.internal.segment.StoredSegment;
import io.laketender.table.lance.index.IndexKind;
import io.laketender.table.lance.index.SegmentEntries;
import io.laketender.table.lance.index.TableIndexes;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.IndexSegment;
import java.util.List;
import java.util.Optional;
import org.roaringbitmap.RoaringBitmap;

/** What can be done with the segments of one version. */
public final class Segments {
  private final Environment environment;
  private final TableIndexes indexes;

  public Segments(Environment environment, TableIndexes indexes) {
    this.environment = environment;
    this.indexes = indexes;
  }

  /** Whether a segment can follow its rows. One that cannot stops covering them when they move. */
  static boolean canFollow(IndexSegment segment) {
    return SegmentFormats.isRemappable(segment);
  }

  /** Whether a rewrite of this fragment would take its rows out of the segment. */
  public boolean wouldLose(IndexSegment segment, DataFragment fragment) {
    return !canFollow(segment)
        || (fragment.getOverlaysCount() > 0
            && CoverageChange.hasNewerOverlay(fragment, segment, indexes.fieldsOf(segment)));
  }

  /** Why the rows that this segment covers must stay where they are, if so. */
  public Optional<String> obstacleTo(IndexSegment segment) {
    if (indexes.memWal().isPresent()) {
      return Optional.of("the table's write-ahead log keeps track of it");
    }
    if (segment.getFragmentBitmap().isEmpty()) {
      return Optional.of("it does not say which fragments it covers");
    }
    IndexKind kind = SegmentFormats.storedKind(segment);
    if (kind == IndexKind.UNKNOWN || kind == IndexKind.JSON) {
      return Optional.of("its kind '" + segment.getDetails().getTypeUrl() + "' is unknown");
    }
    if (SegmentFormats.isFromLaterLance(segment)) {
      return Optional.of("it is from a later Lance than this release knows");
    }
    if (indexes.version().hasStableRowIds()) {
      return indexes.deferred().isEmpty()
          ? Optional.empty()
          : Optional.of("a remap was deferred although row ids are stable");
    }
    return canFollow(segment) ? obstacleInFiles(segment) : Optional.empty();
  }

  /** The fragments that a segment covers and that still exist. */
  RoaringBitmap liveCoverage(IndexSegment segment) {
    RoaringBitmap live = SegmentEntries.idsOf(indexes.version().fragments());
    live.and(indexes.coverage(segment));
    return live;
  }

  SegmentLayout layoutOf(IndexSegment segment) {
    return SegmentLayout.of(
        SegmentFormats.storedKind(segment), folderOf(segment), liveCoverage(segment));
  }

  SegmentFolder folderOf(IndexSegment segment) {
    return new SegmentFolder(environment.store(), indexes.folderOf(segment), segment);
  }

  /** The groups that the reuse index records, which any segment may have yet to follow. */
  List<MovedGroup> deferredGroups() {
    return indexes.deferredGroups().stream()
        .map(group -> MovedGroup.of(group, indexes.version().manifestFile()))
        .toList();
  }

  private Optional<String> obstacleInFiles(IndexSegment segment) {
    try {
      SegmentLayout unused = layoutOf(segment);
      return Optional.empty();
    } catch (StorageException e) {
      if (e.kind() != StorageException.Kind.NOT_FOUND) {
        throw e;
      }
      return Optional.of("one of its files is missing");
    } catch (UnsupportedTableException | DamagedFileException e) {
      return Optional.of(
          hasEarlyLayout(segment)
              ? "it has an early layout, and must be rebuilt first"
              : String.valueOf(e.getMessage()));
    }
  }

  private boolean hasEarlyLayout(IndexSegment segment) {
    try {
      return new StoredSegment(environment.store(), indexes.folderOf(segment), segment)
          .hasEarlyLayout();
    } catch (IndexSkippedException | UnsupportedTableException | DamagedFileException e) {
      return false;
    }
  }
}

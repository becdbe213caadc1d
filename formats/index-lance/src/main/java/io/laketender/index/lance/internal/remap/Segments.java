package io.laketender.index.lance.internal.remap;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.laketender.core.DamagedFileException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.table.Environment;
import io.laketender.index.lance.internal.proto.JsonDetails;
import io.laketender.table.lance.index.IndexKind;
import io.laketender.table.lance.index.TableIndexes;
import io.laketender.table.lance.internal.layout.Bitmaps;
import io.laketender.table.lance.internal.layout.FeatureFlag;
import io.laketender.table.lance.internal.layout.Listings;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.IndexSegment;
import io.laketender.table.lance.proto.TypedBytes;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.roaringbitmap.RoaringBitmap;

/** What can be done with the segments of one version. */
public final class Segments {
  /** The kinds whose files are remapped, with the latest version of their layout that is known. */
  private static final Map<IndexKind, Integer> REMAPPED =
      Map.of(
          IndexKind.BTREE, 0,
          IndexKind.BITMAP, 0,
          IndexKind.LABEL_LIST, 1,
          IndexKind.NGRAM, 0,
          IndexKind.FULL_TEXT, 3,
          IndexKind.VECTOR, 2);

  private final Environment environment;
  private final TableIndexes indexes;

  public Segments(Environment environment, TableIndexes indexes) {
    this.environment = environment;
    this.indexes = indexes;
  }

  /** Whether a segment can follow its rows. One that cannot stops covering them when they move. */
  static boolean canFollow(IndexSegment segment) {
    return REMAPPED.containsKey(storedKind(segment));
  }

  /** Why the rows that this segment covers must stay where they are, if so. */
  public Optional<String> obstacleTo(IndexSegment segment) {
    if (indexes.memWal().isPresent()) {
      return Optional.of("the table's write-ahead log keeps track of it");
    }
    if (segment.getFragmentBitmap().isEmpty()) {
      return Optional.of("it does not say which fragments it covers");
    }
    IndexKind kind = storedKind(segment);
    if (kind == IndexKind.UNKNOWN || kind == IndexKind.JSON) {
      return Optional.of("its kind '" + segment.getDetails().getTypeUrl() + "' is unknown");
    }
    if (!segment.getUnknownFields().isEmpty()
        || segment.getIndexVersion() > REMAPPED.getOrDefault(kind, Integer.MAX_VALUE)) {
      return Optional.of("it is from a later Lance than this release knows");
    }
    if (hasStableRowIds()) {
      return indexes.deferred().isEmpty()
          ? Optional.empty()
          : Optional.of("a remap was deferred although row ids are stable");
    }
    return canFollow(segment) ? obstacleInFiles(segment) : Optional.empty();
  }

  boolean hasStableRowIds() {
    return FeatureFlag.STABLE_ROW_IDS.isSetIn(indexes.head().manifest());
  }

  /** The fragments that a segment covers and that still exist. */
  RoaringBitmap liveCoverage(IndexSegment segment) {
    RoaringBitmap live = ids(indexes.head().manifest().getFragmentsList());
    live.and(indexes.coverage(segment));
    return live;
  }

  SegmentLayout layoutOf(IndexSegment segment) {
    return SegmentLayout.of(storedKind(segment), folderOf(segment), liveCoverage(segment));
  }

  SegmentFolder folderOf(IndexSegment segment) {
    return new SegmentFolder(environment.store(), indexes.folderOf(segment), segment);
  }

  /** The groups that the reuse index records, which any segment may have yet to follow. */
  List<MovedGroup> deferredGroups() {
    return indexes.deferredGroups().stream()
        .map(group -> MovedGroup.of(group, indexes.head().file().location()))
        .toList();
  }

  static RoaringBitmap ids(List<DataFragment> fragments) {
    RoaringBitmap ids = new RoaringBitmap();
    fragments.forEach(fragment -> ids.add((int) fragment.getId()));
    return ids;
  }

  static IndexSegment covering(IndexSegment segment, RoaringBitmap fragments) {
    return segment.toBuilder().setFragmentBitmap(Bitmaps.encode(fragments)).build();
  }

  private Optional<String> obstacleInFiles(IndexSegment segment) {
    try {
      return Listings.unlessMissing(() -> layoutOf(segment)).isPresent()
          ? Optional.empty()
          : Optional.of("one of its files is missing");
    } catch (UnsupportedTableException | DamagedFileException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }

  private static IndexKind storedKind(IndexSegment segment) {
    IndexKind kind = IndexKind.of(segment);
    if (kind != IndexKind.JSON) {
      return kind;
    }
    try {
      ByteString inner = JsonDetails.parseFrom(segment.getDetails().getValue()).getInner();
      return IndexKind.of(
          IndexSegment.newBuilder().setDetails(TypedBytes.parseFrom(inner)).build());
    } catch (InvalidProtocolBufferException e) {
      return IndexKind.UNKNOWN;
    }
  }
}

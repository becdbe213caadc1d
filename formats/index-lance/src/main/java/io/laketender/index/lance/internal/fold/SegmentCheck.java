package io.laketender.index.lance.internal.fold;

import io.laketender.index.lance.internal.build.BuildRequest;
import io.laketender.index.lance.internal.segment.IndexSkippedException;
import io.laketender.index.lance.internal.segment.SegmentFormats;
import io.laketender.index.lance.internal.segment.StoredSegment;
import io.laketender.index.lance.internal.segment.TextOptions;
import io.laketender.index.lance.internal.segment.VectorFiles;
import io.laketender.index.lance.internal.segment.VectorShape;
import io.laketender.table.lance.index.IndexKind;
import java.util.Optional;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** Compares a new segment with what was asked for, by reading its files. */
record SegmentCheck(BuildRequest request, StoredSegment built) {
  /** Throws an {@link IndexSkippedException} unless it is the wanted index of these rows. */
  void run(Roaring64NavigableMap live) {
    StoredSegment model = request.model();
    require(
        built.kind() == model.kind()
            && SegmentFormats.storedKind(built.entry()) == SegmentFormats.storedKind(model.entry())
            && built.entry().getFieldsList().equals(model.entry().getFieldsList()),
        "it is of another kind, or on another column");
    require(hasFittingLayout(), "its files have another layout than the index's");
    if (built.kind() == IndexKind.FULL_TEXT) {
      Optional<String> option = TextOptions.firstNotFollowed(model, built);
      require(option.isEmpty(), "it lacks the option " + option.orElse(""));
    }
    request.shape().ifPresent(this::checkVectors);
    // Only an old Lance writes an early vector or text layout, and it has searched the segment.
    if (built.listsItsRows() && (built.kind() == IndexKind.BTREE || !built.hasEarlyLayout())) {
      checkRows(built.rows(), live);
    }
  }

  private boolean hasFittingLayout() {
    StoredSegment model = request.model();
    boolean standsBesideOthers = !request.replacesAll() && built.kind() != IndexKind.VECTOR;
    return !SegmentFormats.isFromLaterLance(built.entry())
        && (model.hasEarlyLayout() || !built.hasEarlyLayout())
        && (!standsBesideOthers
            || built.entry().getIndexVersion() == model.entry().getIndexVersion());
  }

  /** Lance trains fewer partitions than it is asked for if there are few vectors. */
  private void checkVectors(VectorShape wanted) {
    VectorFiles files = new VectorFiles(built);
    VectorShape shape = files.shape();
    require(
        shape.partitions() > 0
            && shape.withPartitions(wanted.partitions()).withGraph(wanted.graph()).equals(wanted),
        "it is %s, not %s".formatted(shape, wanted));
    require(
        request.replacesAll()
            || files.centroids().equals(new VectorFiles(request.model()).centroids()),
        "it has other centroids than the segments beside it");
  }

  /** Other kinds leave out a row that has no word, label or usable vector. */
  private void checkRows(Roaring64NavigableMap held, Roaring64NavigableMap live) {
    long entries = held.getLongCardinality();
    held.and(live);
    boolean zoned = SegmentFormats.alwaysHoldsAddresses(built.entry());
    boolean complete = zoned || built.kind() == IndexKind.BTREE || built.kind() == IndexKind.BITMAP;
    require(zoned || entries == held.getLongCardinality(), "it names rows that are not live");
    require(!complete || held.getLongCardinality() == live.getLongCardinality(), "it lacks rows");
  }

  private static void require(boolean condition, String finding) {
    if (!condition) {
      throw new IndexSkippedException(
          "the new segment failed its check: %s; try another --index-builder".formatted(finding));
    }
  }
}

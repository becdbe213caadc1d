package io.laketender.index.lance.internal.remap;

import io.laketender.table.lance.index.IndexKind;
import io.laketender.table.lance.index.SegmentEntries;
import io.laketender.table.lance.index.TableIndexes;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.IndexSegment;
import io.laketender.table.lance.proto.Transaction;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.roaringbitmap.RoaringBitmap;

/**
 * What the groups of one commit do to one segment.
 *
 * @param rewritten the fragments that it covers and that the commit replaces
 * @param successors the new fragments that hold their rows
 * @param outdated those successors into which overlays were merged that the segment has not seen
 */
record CoverageChange(
    IndexSegment segment,
    RoaringBitmap rewritten,
    RoaringBitmap successors,
    RoaringBitmap outdated) {

  static CoverageChange of(
      IndexSegment segment, TableIndexes indexes, List<Transaction.Rewrite.Group> groups) {
    CoverageChange change =
        new CoverageChange(segment, new RoaringBitmap(), new RoaringBitmap(), new RoaringBitmap());
    RoaringBitmap coverage = indexes.coverage(segment);
    Set<Integer> fields = indexes.fieldsOf(segment);
    for (Transaction.Rewrite.Group group : groups) {
      RoaringBitmap sources = SegmentEntries.idsOf(group.getOldFragmentsList());
      // The commit has made sure that a segment covers all of a group or nothing of it.
      if (coverage.contains(sources)) {
        RoaringBitmap outputs = SegmentEntries.idsOf(group.getNewFragmentsList());
        change.rewritten.or(sources);
        change.successors.or(outputs);
        if (group.getOldFragmentsList().stream()
            .anyMatch(each -> hasNewerOverlay(each, segment, fields))) {
          change.outdated.or(outputs);
        }
      }
    }
    return change;
  }

  boolean isNone() {
    return rewritten.isEmpty();
  }

  /** A coverage once the segment has followed its rows. */
  RoaringBitmap followedFrom(RoaringBitmap coverage) {
    RoaringBitmap followed = RoaringBitmap.andNot(coverage, rewritten);
    followed.or(RoaringBitmap.andNot(successors, outdated));
    return followed;
  }

  String warning(String consequence) {
    return "the %s index %s %s"
        .formatted(IndexKind.of(segment).label(), segment.getName(), consequence);
  }

  static boolean hasNewerOverlay(DataFragment fragment, IndexSegment segment, Set<Integer> fields) {
    return fragment.getOverlaysList().stream()
        .filter(overlay -> overlay.getCommittedVersion() > segment.getDatasetVersion())
        .anyMatch(overlay -> !Collections.disjoint(fields, overlay.getDataFile().getFieldsList()));
  }
}

package io.laketender.index.lance.internal.remap;

import io.laketender.table.lance.index.IndexKind;
import io.laketender.table.lance.index.TableIndexes;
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
record Impact(
    IndexSegment segment,
    RoaringBitmap rewritten,
    RoaringBitmap successors,
    RoaringBitmap outdated) {

  static Impact of(
      IndexSegment segment, TableIndexes indexes, List<Transaction.Rewrite.Group> groups) {
    Impact impact =
        new Impact(segment, new RoaringBitmap(), new RoaringBitmap(), new RoaringBitmap());
    RoaringBitmap coverage = indexes.coverage(segment);
    Set<Integer> fields = indexes.fieldsOf(segment);
    for (Transaction.Rewrite.Group group : groups) {
      RoaringBitmap sources = Segments.ids(group.getOldFragmentsList());
      // The commit has made sure that a segment covers all of a group or nothing of it.
      if (coverage.contains(sources)) {
        RoaringBitmap outputs = Segments.ids(group.getNewFragmentsList());
        impact.rewritten.or(sources);
        impact.successors.or(outputs);
        if (hasNewerOverlay(group, segment, fields)) {
          impact.outdated.or(outputs);
        }
      }
    }
    return impact;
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

  private static boolean hasNewerOverlay(
      Transaction.Rewrite.Group group, IndexSegment segment, Set<Integer> fields) {
    return group.getOldFragmentsList().stream()
        .flatMap(fragment -> fragment.getOverlaysList().stream())
        .filter(overlay -> overlay.getCommittedVersion() > segment.getDatasetVersion())
        .anyMatch(overlay -> !Collections.disjoint(fields, overlay.getDataFile().getFieldsList()));
  }
}

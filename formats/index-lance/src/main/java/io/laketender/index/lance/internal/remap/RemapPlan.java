package io.laketender.index.lance.internal.remap;

import io.laketender.core.table.Environment;
import io.laketender.table.lance.index.IndexKind;
import io.laketender.table.lance.index.SegmentEntries;
import io.laketender.table.lance.index.TableIndexes;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.IndexSegment;
import io.laketender.table.lance.proto.Transaction;
import io.laketender.table.lance.proto.Uuid;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.roaringbitmap.RoaringBitmap;

/** Decides, for one attempt at a commit, how each segment follows the rewritten rows. */
final class RemapPlan {
  private static final String UNTIL_UPDATED = "queries scan them until the index is updated";

  private final TableIndexes indexes;
  private final Segments segments;
  private final List<Remapper.Job> jobs = new ArrayList<>();
  private final Map<Uuid, IndexSegment> withOtherCoverage = new HashMap<>();
  private final Set<String> warnings = new LinkedHashSet<>();
  private final RoaringBitmap losingRows = new RoaringBitmap();
  private final boolean defersAny;

  RemapPlan(
      Environment environment,
      TableIndexes indexes,
      List<Transaction.Rewrite.Group> groups,
      boolean defer,
      Supplier<List<MovedGroup>> moved) {
    this.indexes = indexes;
    this.segments = new Segments(environment, indexes);
    groups.stream()
        .flatMap(group -> group.getOldFragmentsList().stream())
        .filter(DataFragment::hasDeletionFile)
        .forEach(fragment -> losingRows.add((int) fragment.getId()));
    List<CoverageChange> changes =
        indexes.segments().stream()
            .map(segment -> CoverageChange.of(segment, indexes, groups))
            .toList();
    changes.forEach(this::warnOfLosses);
    if (indexes.version().hasStableRowIds()) {
      changes.stream().filter(change -> !change.isNone()).forEach(this::moveCoverage);
      defersAny = false;
      return;
    }
    // Readers would hand a segment the fragments that an overlay has outdated, with the old values.
    boolean mayDefer = defer && changes.stream().allMatch(change -> change.outdated().isEmpty());
    List<CoverageChange> waiting =
        mayDefer ? changes.stream().filter(this::canWait).toList() : List.of();
    defersAny =
        waiting.stream()
                .anyMatch(change -> !change.isNone() && Segments.canFollow(change.segment()))
            && moved.get().stream().allMatch(MovedGroup::isInAddressOrder);
    for (CoverageChange change : changes) {
      decide(change, waiting.contains(change), defer);
    }
  }

  List<Remapper.Job> jobs() {
    return jobs;
  }

  /** The segments that keep their files, by their ids. */
  Map<Uuid, IndexSegment> withOtherCoverage() {
    return withOtherCoverage;
  }

  /** Whether the commit is to be recorded in the reuse index. */
  boolean defersAny() {
    return defersAny;
  }

  List<String> warnings() {
    return List.copyOf(warnings);
  }

  private void decide(CoverageChange change, boolean canWait, boolean defer) {
    IndexSegment segment = change.segment();
    if (defersAny ? canWait && Segments.canFollow(segment) : change.isNone()) {
      return;
    }
    RoaringBitmap coverage = change.followedFrom(segments.liveCoverage(segment));
    if (!Segments.canFollow(segment) || (coverage.isEmpty() && !defersAny)) {
      loseCoverage(change);
      return;
    }
    if (defer) {
      warnings.add(
          change.warning("was remapped at once, since not every Lance could use it meanwhile"));
    }
    jobs.add(new Remapper.Job(segment, coverage));
  }

  /**
   * Readers carry a segment along the reuse index whether that suits it or not: they give it the
   * new fragments, and drop the entries of deleted rows, even in fragments that it no longer
   * covers.
   */
  private boolean canWait(CoverageChange change) {
    IndexSegment segment = change.segment();
    if (!Segments.canFollow(segment)
        || (change.isNone() && segments.obstacleTo(segment).isPresent())) {
      return true;
    }
    // Lance 7 fails every vector search until the remap is done.
    if (!change.isNone() && IndexKind.of(segment) == IndexKind.VECTOR) {
      return false;
    }
    if (losingRows.isEmpty()) {
      return true;
    }
    SegmentLayout layout = segments.layoutOf(segment);
    return !(layout.keepsPlaces() && layout.mayNameAnyOf(losingRows));
  }

  /** Fragments that are gone may stay in the coverage, unless readers would translate them. */
  private void loseCoverage(CoverageChange change) {
    if (defersAny && !change.isNone()) {
      cover(change, RoaringBitmap.andNot(indexes.coverage(change.segment()), change.rewritten()));
    }
  }

  private void moveCoverage(CoverageChange change) {
    if (!Segments.canFollow(change.segment())) {
      return;
    }
    RoaringBitmap coverage = change.followedFrom(indexes.coverage(change.segment()));
    // Lance looks for entries of deleted rows only if a covered fragment has deletions or is gone.
    RoaringBitmap witnesses = RoaringBitmap.and(change.rewritten(), losingRows);
    if (!witnesses.isEmpty()) {
      coverage.add(witnesses.first());
    }
    cover(change, coverage);
  }

  private void cover(CoverageChange change, RoaringBitmap coverage) {
    withOtherCoverage.put(
        change.segment().getUuid(), SegmentEntries.covering(change.segment(), coverage));
  }

  private void warnOfLosses(CoverageChange change) {
    if (!change.isNone() && !Segments.canFollow(change.segment())) {
      warnings.add(change.warning("cannot follow rewritten rows; " + UNTIL_UPDATED));
    } else if (!change.outdated().isEmpty()) {
      warnings.add(
          change.warning("no longer covers rows whose overlays were merged; " + UNTIL_UPDATED));
    }
  }
}

package io.laketender.index.lance.internal.remap;

import io.laketender.core.LaketenderException;
import io.laketender.core.UnsettledCommitException;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.report.IndexReport;
import io.laketender.core.table.CommitOutcome;
import io.laketender.core.table.Environment;
import io.laketender.table.lance.index.IndexKind;
import io.laketender.table.lance.index.IndexedTable;
import io.laketender.table.lance.index.RemapSettings;
import io.laketender.table.lance.index.ReuseIndex;
import io.laketender.table.lance.index.SegmentEntries;
import io.laketender.table.lance.index.TableIndexes;
import io.laketender.table.lance.proto.FragmentReuse;
import io.laketender.table.lance.proto.IndexSegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.roaringbitmap.RoaringBitmap;

/**
 * Remaps every segment that may be behind the reuse index, and removes that index in the same
 * commit. Doing both at once needs no proof of which segments had already caught up.
 */
public final class CatchUp {
  private static final int ATTEMPTS = 3;
  private static final String REUSE_KIND = "fragment_reuse";

  private final IndexedTable table;
  private final Environment environment;
  private final Options options;

  public CatchUp(IndexedTable table, Options options) {
    this.table = table;
    this.environment = table.environment();
    this.options = options;
  }

  public List<IndexReport.Index> run() {
    String conflict = "";
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      TableIndexes indexes = table.read();
      if (indexes.deferred().isEmpty()) {
        return List.of();
      }
      List<IndexSegment> pending = indexes.segments().stream().filter(indexes::isPending).toList();
      Optional<String> obstacle = obstacle(indexes, pending);
      if (obstacle.isPresent()) {
        return skipped(obstacle.get());
      }
      if (options.isOn(CommonOptions.DRY_RUN)
          || !(commit(indexes, pending) instanceof CommitOutcome.Conflicted conflicted)) {
        return caughtUp(indexes, pending);
      }
      conflict = conflicted.reason();
    }
    return skipped("lost to another writer: " + conflict);
  }

  private Optional<String> obstacle(TableIndexes indexes, List<IndexSegment> pending) {
    Segments segments = new Segments(environment, indexes);
    return pending.stream()
        .flatMap(
            segment ->
                segments
                    .obstacleTo(segment)
                    .map(reason -> "the index " + segment.getName() + " cannot catch up: " + reason)
                    .stream())
        .findFirst();
  }

  private CommitOutcome commit(TableIndexes indexes, List<IndexSegment> pending) {
    NewFolders folders = new NewFolders(environment.store());
    List<IndexSegment> published = List.of();
    try {
      List<IndexSegment> added = successors(indexes, pending, folders);
      List<IndexSegment> removed = new ArrayList<>(pending);
      removed.add(indexes.reuseEntry().orElseThrow());
      // A cancellation can cut the commit short after it has landed.
      published = added;
      CommitOutcome outcome;
      try {
        outcome = table.replace(indexes, removed, added);
      } catch (LaketenderException notCommitted) {
        published = List.of();
        throw notCommitted;
      }
      published = outcome instanceof CommitOutcome.Conflicted ? List.of() : added;
      if (outcome instanceof CommitOutcome.Unknown unknown) {
        throw new UnsettledCommitException(table.name(), unknown.cause());
      }
      return outcome;
    } finally {
      folders.discardAllBut(published);
    }
  }

  private List<IndexSegment> successors(
      TableIndexes indexes, List<IndexSegment> pending, NewFolders folders) {
    if (pending.isEmpty()) {
      return List.of();
    }
    Segments segments = new Segments(environment, indexes);
    RoaringBitmap gone = new RoaringBitmap();
    indexes.deferredGroups().forEach(group -> gone.or(ReuseIndex.ids(group.getOldFragmentsList())));
    List<IndexSegment> behind =
        pending.stream()
            .filter(
                segment ->
                    Segments.canFollow(segment) && segments.layoutOf(segment).mayNameAnyOf(gone))
            .toList();
    List<Remapper.Job> jobs =
        behind.stream()
            .map(segment -> new Remapper.Job(segment, segments.liveCoverage(segment)))
            .toList();
    List<IndexSegment> remapped =
        new Remapper(
                environment,
                new RemapSettings(
                    indexes.version().remapMode(options), options, () -> {}, Map.of()),
                folders)
            .run(indexes, jobs, segments.deferredGroups(), Integer.toUnsignedLong(gone.first()));
    return pending.stream()
        .map(
            segment ->
                behind.contains(segment)
                    ? remapped.get(behind.indexOf(segment))
                    : withSameFiles(segment, indexes, gone))
        .toList();
  }

  /** A segment that is current already, or that cannot follow and so loses the new fragments. */
  private static IndexSegment withSameFiles(
      IndexSegment segment, TableIndexes indexes, RoaringBitmap gone) {
    if (Segments.canFollow(segment)) {
      return segment;
    }
    RoaringBitmap coverage = indexes.coverage(segment);
    indexes
        .deferredGroups()
        .forEach(group -> coverage.andNot(ReuseIndex.ids(group.getNewFragmentsList())));
    coverage.or(gone);
    return SegmentEntries.covering(segment, coverage);
  }

  private static List<IndexReport.Index> caughtUp(
      TableIndexes indexes, List<IndexSegment> pending) {
    Map<String, IndexReport.Index> byName = new TreeMap<>();
    for (IndexSegment segment : pending) {
      String name = segment.getName();
      String detail =
          Segments.canFollow(segment) ? "" : "it cannot be remapped, and lost the rewritten rows";
      byName.put(
          name,
          new IndexReport.Index(
              name,
              IndexKind.of(segment).label(),
              IndexReport.Action.CAUGHT_UP,
              movedRows(indexes, name),
              detail));
    }
    return byName.isEmpty()
        ? aboutReuseIndex(IndexReport.Action.CAUGHT_UP, "no index needed it any more")
        : List.copyOf(byName.values());
  }

  /** The rows that deferred compactions wrote under an index, counting each fragment once. */
  private static long movedRows(TableIndexes indexes, String name) {
    List<IndexSegment> own = indexes.byName().getOrDefault(name, List.of());
    return indexes.deferredGroups().stream()
        .flatMap(group -> group.getNewFragmentsList().stream())
        .filter(fragment -> own.stream().anyMatch(each -> indexes.covers(each, fragment.getId())))
        .mapToLong(FragmentReuse.Fragment::getPhysicalRows)
        .sum();
  }

  private static List<IndexReport.Index> skipped(String reason) {
    return aboutReuseIndex(IndexReport.Action.SKIPPED, reason);
  }

  private static List<IndexReport.Index> aboutReuseIndex(IndexReport.Action action, String detail) {
    return List.of(new IndexReport.Index(ReuseIndex.NAME, REUSE_KIND, action, 0, detail));
  }
}

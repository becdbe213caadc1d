package io.laketender.index.lance.internal.fold;

import static io.laketender.index.lance.internal.fold.builder.BuildOrder.Method.VECTORS_AS_TRAINED;
import static io.laketender.index.lance.internal.fold.builder.BuildOrder.Method.VECTORS_REBUILT;
import static io.laketender.index.lance.internal.fold.builder.BuildOrder.Method.VECTORS_RETRAINED;

import io.laketender.core.UnsupportedTableException;
import io.laketender.core.storage.ObjectStore;
import io.laketender.index.lance.internal.fold.builder.BuildOrder;
import io.laketender.table.lance.index.IndexKind;
import io.laketender.table.lance.index.TableIndexes;
import io.laketender.table.lance.internal.layout.DeletionFiles;
import io.laketender.table.lance.internal.layout.FilePaths;
import io.laketender.table.lance.internal.layout.ManifestSchema;
import io.laketender.table.lance.internal.layout.TableHead;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.IndexSegment;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.roaringbitmap.RoaringBitmap;

/** One index at one version, and what there is to build for it. */
final class IndexWork {
  private final ObjectStore store;
  private final TableIndexes indexes;
  private final FilePaths paths;
  private final List<IndexSegment> segments;
  private final IndexKind kind;
  private final List<DataFragment> unindexed;
  private final Map<IndexSegment, SegmentContents> contents = new HashMap<>();
  private final Map<Long, RoaringBitmap> deletions = new HashMap<>();

  /**
   * @param rows the live rows of the new segment
   */
  record Change(List<IndexSegment> replaced, SegmentBuild build, long rows) {}

  IndexWork(ObjectStore store, TableIndexes indexes, String name, List<IndexSegment> segments) {
    this.store = store;
    this.indexes = indexes;
    this.paths = new FilePaths(head().listing().table().location(), head().manifest());
    this.segments = segments;
    this.kind = IndexKind.of(segments.get(0));
    this.unindexed = indexes.unindexed(name);
  }

  IndexKind kind() {
    return kind;
  }

  long newRows() {
    return liveRows(unindexed);
  }

  /** Empty if the index is up to date. Throws {@link Declined} if it is not, but has to stay. */
  Optional<Change> plan(boolean retrain) {
    try {
      requireChangeable();
      IndexedColumn column =
          IndexedColumn.of(
              ManifestSchema.of(head().file().location(), head().manifest()),
              segments.get(0).getFields(0));
      return replaced(column, retrain).map(replaced -> change(column, replaced, retrain));
    } catch (Declined | UnsupportedTableException e) {
      if (retrain || newRows() > 0) {
        throw e;
      }
      return Optional.empty();
    }
  }

  private void requireChangeable() {
    segments.forEach(Recipe::requireBuildable);
    if (segments.stream().anyMatch(indexes::isPending)) {
      throw new Declined("it has yet to catch up with a compaction whose remap was deferred");
    }
    if (!head().file().preamble().isEmpty()) {
      throw new Declined("the table keeps dictionaries in its manifest; update it with Lance");
    }
    if (indexes.memWal().isPresent()) {
      throw new Declined("the table's write-ahead log tracks its indexes; update them with Lance");
    }
  }

  private Optional<List<IndexSegment>> replaced(IndexedColumn column, boolean retrain) {
    if (retrain) {
      return select(column, segment -> true);
    }
    Optional<List<IndexSegment>> bySize = select(column, segment -> false);
    if (bySize.isEmpty()) {
      return bySize;
    }
    LiveRows rows = new LiveRows(head(), kind);
    unindexed.forEach(fragment -> rows.add(fragment, deleted(fragment)));
    StaleEntries stale = new StaleEntries(store, head(), rows);
    return select(
        column,
        segment ->
            bySize.get().contains(segment)
                || !Recipe.canStayBeside(segment, largest())
                || stale.areIn(segment, contents(segment)));
  }

  private Optional<List<IndexSegment>> select(
      IndexedColumn column, Predicate<IndexSegment> mustGo) {
    List<FoldPlan.Segment> figures =
        segments.stream()
            .map(
                segment ->
                    new FoldPlan.Segment(
                        liveRows(segment),
                        column.isList() ? 0 : contents(segment).entries(),
                        mustGo.test(segment)))
            .toList();
    return FoldPlan.of(figures, newRows())
        .map(plan -> plan.replaced().stream().map(segments::get).toList());
  }

  private Change change(IndexedColumn column, List<IndexSegment> replaced, boolean retrain) {
    List<IndexSegment> kept = segments.stream().filter(each -> !replaced.contains(each)).toList();
    List<DataFragment> fragments =
        head().manifest().getFragmentsList().stream()
            .filter(fragment -> fragment.getPhysicalRows() > 0)
            .filter(
                fragment -> kept.stream().noneMatch(each -> indexes.covers(each, fragment.getId())))
            .toList();
    long rows = liveRows(fragments);
    IndexSegment model = largest();
    Optional<VectorModel> vectors =
        kind == IndexKind.VECTOR
            ? Optional.of(new VectorModel(model, contents(model)))
            : Optional.empty();
    BuildOrder.Method unlessRetrained = kept.isEmpty() ? VECTORS_REBUILT : VECTORS_AS_TRAINED;
    BuildOrder order =
        vectors
            .map(
                trained ->
                    trained.order(retrain ? VECTORS_RETRAINED : unlessRetrained, column, rows))
            .orElseGet(() -> Recipe.scalar(model, contents(model), column));
    Optional<Stemming> stemming =
        kind == IndexKind.FULL_TEXT ? Stemming.of(model, order.parameters()) : Optional.empty();
    return new Change(
        replaced,
        new SegmentBuild(indexes, column, model, vectors, stemming, order, fragments),
        rows);
  }

  private IndexSegment largest() {
    return Collections.max(segments, Comparator.comparingLong(this::liveRows));
  }

  private SegmentContents contents(IndexSegment segment) {
    return contents.computeIfAbsent(
        segment, each -> new SegmentContents(store, indexes.folderOf(each), kind));
  }

  private long liveRows(IndexSegment segment) {
    return liveRows(
        head().manifest().getFragmentsList().stream()
            .filter(fragment -> indexes.covers(segment, fragment.getId()))
            .toList());
  }

  private long liveRows(List<DataFragment> fragments) {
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
        fragment.getId(), id -> DeletionFiles.read(store, paths, fragment));
  }

  private TableHead head() {
    return indexes.head();
  }
}

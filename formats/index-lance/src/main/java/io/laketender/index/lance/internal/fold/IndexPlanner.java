package io.laketender.index.lance.internal.fold;

import io.laketender.core.UnsupportedTableException;
import io.laketender.core.option.Options;
import io.laketender.core.report.IndexReport;
import io.laketender.core.report.IndexReport.Action;
import io.laketender.index.lance.internal.build.BuildRequest;
import io.laketender.index.lance.internal.segment.IndexSkippedException;
import io.laketender.index.lance.internal.segment.StoredSegment;
import io.laketender.index.lance.internal.segment.VectorFiles;
import io.laketender.index.lance.internal.segment.VectorShape;
import io.laketender.table.lance.LanceOptions;
import io.laketender.table.lance.index.IndexKind;
import io.laketender.table.lance.proto.IndexSegment;
import io.laketender.table.lance.proto.TypedBytes;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Decides what there is to build for one index. */
final class IndexPlanner {
  /** Earlier releases take one segment of a scalar index for the whole when they update it. */
  private static final int FIRST_LANCE_WITH_SEGMENTS = 6;

  private static final int FIRST_LANCE_WITH_CURRENT_LAYOUTS = 1;

  private final IndexState index;
  private final Builders builders;
  private final Options options;

  IndexPlanner(IndexState index, Builders builders, Options options) {
    this.index = index;
    this.builders = builders;
    this.options = options;
  }

  /**
   * The ways to bring the index up to date, the best first; none if it is.
   *
   * @throws IndexSkippedException if it is not, but has to stay as it is
   */
  List<SegmentBuild> plan() throws IOException {
    try {
      index.requireBuildable();
      if (index.segments().stream().anyMatch(index.indexes()::isPending)) {
        throw new IndexSkippedException(
            "it has yet to catch up with a compaction whose remap was deferred");
      }
      return allRows() == 0 || awaitsRows() ? List.of() : builds();
    } catch (IndexSkippedException | UnsupportedTableException e) {
      if (options.isOn(LanceOptions.RETRAIN) || index.newRows() > 0) {
        throw e;
      }
      return List.of();
    }
  }

  /** Whether it is an untrained vector index, on too few rows to train it. */
  boolean awaitsRows() {
    return index.kind() == IndexKind.VECTOR
        && allRows() < PartitionPolicy.FEWEST_TRAINING_ROWS
        && model().isUntrained();
  }

  private List<SegmentBuild> builds() throws IOException {
    if (options.isOn(LanceOptions.RETRAIN)) {
      return List.of(rebuild(""));
    }
    if (model().isUntrained()) {
      return List.of(rebuild("it was declared untrained"));
    }
    if (index.segments().stream().anyMatch(this::isEarly)) {
      return rebuildOfEarlyLayout().stream().toList();
    }
    return Stream.of(growth(), fold()).flatMap(Optional::stream).toList();
  }

  private boolean isEarly(IndexSegment segment) {
    // No Lance that got coverage wrong recorded when it made a segment.
    boolean isDoubtful = !segment.hasCreatedAt() && index.indexes().version().hasDoubtfulCoverage();
    return isDoubtful
        || segment.getFragmentBitmap().isEmpty()
        || index.stored(segment).hasEarlyLayout();
  }

  /** Such a segment can neither be remapped nor stand beside one of today's. */
  private Optional<SegmentBuild> rebuildOfEarlyLayout() throws IOException {
    boolean locksOut = index.kind() == IndexKind.FULL_TEXT || index.kind() == IndexKind.VECTOR;
    if (locksOut
        && !builders.isUsersOwn()
        && lastLanceRelease().orElse(0) < FIRST_LANCE_WITH_CURRENT_LAYOUTS) {
      throw builders.skipped(
          "the Lance that wrote it may still be in use, and could not read it once rebuilt (which"
              + " --retrain does all the same)");
    }
    return index.newRows() > 0 || builders.writesCurrentLayouts()
        ? Optional.of(rebuild("it had an early layout"))
        : Optional.empty();
  }

  private Optional<SegmentBuild> growth() {
    return partitions()
        .filter(PartitionPolicy::isOutgrown)
        .map(
            policy ->
                rebuild(
                    "its partitions grow from %d to %d"
                        .formatted(policy.partitions(), policy.retrained().partitions())));
  }

  private SegmentBuild rebuild(String why) {
    Optional<VectorShape> training = partitions().map(PartitionPolicy::retrained);
    return build(index.segments(), training, Action.RETRAINED, allRows(), why);
  }

  private Optional<SegmentBuild> fold() {
    // Lance fails every query of an index whose segments spell their kind differently.
    String spelling = index.model().getDetails().getTypeUrl();
    Optional<List<IndexSegment>> bySize =
        replaced(segment -> !segment.getDetails().getTypeUrl().equals(spelling));
    if (bySize.isEmpty()) {
      return Optional.empty();
    }
    boolean staysWhole =
        index.kind() != IndexKind.VECTOR
            && lastLanceRelease().filter(major -> major < FIRST_LANCE_WITH_SEGMENTS).isPresent();
    StaleEntries stale = new StaleEntries(index.gatherNewRows());
    return replaced(
            segment ->
                staysWhole
                    || bySize.get().contains(segment)
                    || !canStayBesideNew(segment)
                    || stale.mayBeIn(index.stored(segment)))
        .map(
            replaced ->
                build(
                    replaced,
                    Optional.empty(),
                    Action.FOLDED,
                    index.newRows(),
                    replacing(replaced)));
  }

  private Optional<List<IndexSegment>> replaced(Predicate<IndexSegment> mustGo) {
    boolean isList = index.column().isList();
    List<FoldPlan.Segment> figures =
        index.segments().stream()
            .map(
                segment ->
                    new FoldPlan.Segment(
                        index.liveRows(segment),
                        isList ? 0 : index.stored(segment).entries(),
                        mustGo.test(segment)))
            .toList();
    return FoldPlan.of(figures, index.newRows())
        .map(plan -> plan.replaced().stream().map(index.segments()::get).toList());
  }

  /** Whether Lance can use this segment and a new one as parts of one index. */
  private boolean canStayBesideNew(IndexSegment segment) {
    boolean namesItsKind =
        index.indexes().entries().stream()
            .anyMatch(entry -> entry.getUuid().equals(segment.getUuid()) && entry.hasDetails());
    return namesItsKind
        && switch (index.kind()) {
          case FULL_TEXT ->
              segment.getIndexVersion() == Math.max(1, index.model().getIndexVersion());
          case LABEL_LIST -> segment.getIndexVersion() > 0;
          // Later releases promise exact nulls there, and plan for all segments by one's promise.
          case ZONE_MAP -> segment.getDetails().getValue().isEmpty() && !builders.isUsersOwn();
          default -> true;
        };
  }

  private SegmentBuild build(
      List<IndexSegment> replaced,
      Optional<VectorShape> training,
      Action action,
      long rows,
      String detail) {
    boolean replacesAll = replaced.size() == index.segments().size();
    TypedBytes details = index.model().getDetails();
    return new SegmentBuild(
        index,
        replaced,
        new BuildRequest(model(), index.column(), training, replacesAll),
        partitions()
            .filter(any -> replacesAll)
            .map(each -> each.recordedIn(details))
            .orElse(details),
        new IndexReport.Index(index.model().getName(), index.kind().label(), action, rows, detail));
  }

  private String replacing(List<IndexSegment> replaced) {
    return replaced.isEmpty()
        ? ""
        : String.format(
            Locale.ROOT,
            "replaces %d segment%s of %,d live rows",
            replaced.size(),
            replaced.size() == 1 ? "" : "s",
            index.liveRows(index.fragmentsWithout(replaced)) - index.newRows());
  }

  private Optional<PartitionPolicy> partitions() {
    if (index.kind() != IndexKind.VECTOR) {
      return Optional.empty();
    }
    // Rows without a vector have no entry.
    long vectors =
        index.segments().stream()
            .mapToLong(
                segment ->
                    Math.min(
                        index.liveRows(segment), new VectorFiles(index.stored(segment)).vectors()))
            .sum();
    return Optional.of(
        new PartitionPolicy(
            model(), vectors + index.newRows(), options.get(LanceOptions.INDEX_PARTITIONS)));
  }

  private Optional<Integer> lastLanceRelease() {
    return index.indexes().version().lastLanceRelease();
  }

  private long allRows() {
    return index.liveRows(index.indexes().version().fragments());
  }

  private StoredSegment model() {
    return index.stored(index.model());
  }
}

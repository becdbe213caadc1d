package io.laketender.table.lance.internal.compaction;

import io.laketender.core.LaketenderException;
import io.laketender.core.option.Options;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.table.CommitOutcome;
import io.laketender.core.table.Environment;
import io.laketender.table.lance.IndexRemapMode;
import io.laketender.table.lance.LanceOptions;
import io.laketender.table.lance.index.IndexMaintainer;
import io.laketender.table.lance.index.RemapSettings;
import io.laketender.table.lance.index.TableIndexes;
import io.laketender.table.lance.internal.layout.ManifestCache;
import io.laketender.table.lance.internal.layout.StaleVersion;
import io.laketender.table.lance.internal.layout.TableFolder;
import io.laketender.table.lance.internal.layout.TableHead;
import io.laketender.table.lance.internal.layout.VersionWriter;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.FileEntry;
import io.laketender.table.lance.proto.IndexSegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One call to commit rewrites, which tries again for as long as other writers get in first. */
public final class RewriteCommit {
  private final Environment environment;
  private final TableFolder table;
  private final List<FinishedRewrite> rewrites;
  private final Map<String, String> properties;
  private final ManifestCache laterVersions;
  private final VersionWriter writer;
  private final FragmentIds ids;
  private final IndexMaintainer.Remap remap;
  private final IndexMaintainer.Obstacles indexObstacles;
  private List<IndexSegment> publishedIndexes = List.of();

  /**
   * Prepares a commit.
   *
   * @param checkpoint throws if a remap is to be given up
   * @param laterVersions may already hold versions that followed the plan's, from an earlier call
   */
  public RewriteCommit(
      Environment environment,
      IndexMaintainer maintainer,
      TableFolder table,
      List<RewriteResult> results,
      Options options,
      Runnable checkpoint,
      ManifestCache laterVersions) {
    this.environment = environment;
    this.indexObstacles = maintainer.obstacles(environment, options);
    this.table = table;
    this.rewrites = results.stream().map(FinishedRewrite::of).toList();
    this.properties = options.get(LanceOptions.TRANSACTION_PROPERTIES).orElse(Map.of());
    this.laterVersions = laterVersions;
    this.writer = new VersionWriter(environment, table);
    this.ids = new FragmentIds(rewrites);
    boolean defer = rewrites.stream().allMatch(each -> each.input().getDeferIndexRemap());
    boolean compact = rewrites.stream().anyMatch(each -> each.input().getCompactIndexRemap());
    IndexRemapMode mode =
        options
            .get(LanceOptions.INDEX_REMAP_MODE)
            .orElse(compact ? IndexRemapMode.COMPACT : IndexRemapMode.DIRECT);
    Map<List<DataFragment>, Supplier<IntUnaryOperator>> reordered = new HashMap<>();
    rewrites.stream()
        .filter(each -> Payloads.orderOf(each.input()).isPresent())
        .forEach(
            each ->
                reordered.put(
                    each.sources(),
                    () ->
                        LanceFileFormat.placesOf(
                            each, new CommitContext(environment, checkpoint))));
    this.remap =
        maintainer.startRemap(
            environment,
            // Lance's record of a deferred remap has no place for another order.
            options.get(LanceOptions.DEFER_INDEX_REMAP).orElse(defer) && reordered.isEmpty(),
            new RemapSettings(mode, options, checkpoint, reordered));
  }

  /** One outcome for each result. An exception means that nothing was committed. */
  public List<CommitOutcome> run() {
    rewrites.forEach(this::requireThisTable);
    try {
      return writer
          .untilSettled(this::attempt)
          .orElseThrow(
              () ->
                  new LaketenderException(
                      "other writers of " + table + " always committed first; run again later"));
    } finally {
      remap.discardAllBut(publishedIndexes);
    }
  }

  private Optional<List<CommitOutcome>> attempt(TableHead head) {
    if (ids.reserveIfContested(head, writer, environment)) {
      return Optional.empty();
    }
    Map<String, Long> committed = committedFiles(head);
    IndexCoverage coverage = new IndexCoverage(environment.store(), head, indexObstacles);
    RewriteConflicts conflicts = new RewriteConflicts(head.file(), coverage);
    NextVersion next = new NextVersion(head);
    long version = head.version() + 1;
    Map<Long, CommitOutcome> settled = new HashMap<>();
    settled.put(version, new CommitOutcome.Committed(version, true));
    List<CommitOutcome> outcomes = new ArrayList<>();
    for (FinishedRewrite rewrite : rewrites) {
      Optional<Long> earlier = rewrite.identity().map(committed::get);
      Optional<String> conflict = earlier.isPresent() ? Optional.empty() : conflicts.claim(rewrite);
      if (earlier.isPresent()) {
        outcomes.add(settled.computeIfAbsent(earlier.get(), this::outcomeOfEarlier));
      } else if (conflict.isPresent()) {
        outcomes.add(
            new CommitOutcome.Conflicted(conflict.get(), conflicts.changedSources(rewrite)));
      } else {
        next.add(rewrite, ids.reservedFor(outcomes.size()));
        // The same result given twice must not count as a conflict, which would remove its files.
        rewrite.identity().ifPresent(file -> committed.put(file, version));
        outcomes.add(new CommitOutcome.Committed(version, false));
      }
    }
    return next.isEmpty() ? Optional.of(outcomes) : publish(coverage.indexes(), next, outcomes);
  }

  private Optional<List<CommitOutcome>> publish(
      TableIndexes indexes, NextVersion next, List<CommitOutcome> ifWon) {
    TableHead head = indexes.head();
    long spareId = ids.reservedSpare().orElse(next.firstUnusedId());
    IndexMaintainer.Followed followed = remap.follow(indexes, next.groups(), spareId);
    if (followed.usesSpareId()) {
      next.useUp(spareId);
    }
    if (!followed.remapped().isEmpty()) {
      ids.usedInRemap(head);
    }
    VersionWriter.Attempt attempt = append(head, next, followed);
    if (attempt instanceof VersionWriter.Lost) {
      return Optional.empty();
    }
    CommitOutcome ours =
        attempt instanceof VersionWriter.Unsettled unsettled
            ? new CommitOutcome.Unknown(unsettled.cause())
            : outcomeOfWon(head.version() + 1, next, followed.warnings());
    return Optional.of(
        ifWon.stream()
            .map(
                outcome ->
                    outcome instanceof CommitOutcome.Committed committed
                            && committed.version() > head.version()
                        ? ours
                        : outcome)
            .toList());
  }

  /** The new index files count as named unless it is certain that the attempt failed. */
  private VersionWriter.Attempt append(
      TableHead head, NextVersion next, IndexMaintainer.Followed followed) {
    publishedIndexes = followed.entries();
    try {
      VersionWriter.Attempt attempt =
          writer.append(
              head,
              next.manifest(),
              next.transaction(properties, followed.remapped()),
              followed.entries());
      if (attempt instanceof VersionWriter.Lost) {
        publishedIndexes = List.of();
      }
      return attempt;
    } catch (LaketenderException notCommitted) {
      publishedIndexes = List.of();
      throw notCommitted;
    }
  }

  private CommitOutcome outcomeOfWon(long version, NextVersion next, List<String> warnings) {
    Stream<String> added =
        next.groups().stream().flatMap(group -> dataFiles(group.getNewFragmentsList()));
    CommitOutcome outcome = confirm(version, added.collect(Collectors.toSet()));
    return outcome instanceof CommitOutcome.Committed
        ? new CommitOutcome.Committed(version, false, warnings)
        : outcome;
  }

  /** The call that wrote such a version may have failed to find out whether it was stale. */
  private CommitOutcome outcomeOfEarlier(long version) {
    Stream<String> added =
        rewrites.stream().flatMap(each -> dataFiles(each.output().getFragmentsList()));
    CommitOutcome outcome = confirm(version, added.collect(Collectors.toSet()));
    return outcome instanceof CommitOutcome.Committed
        ? new CommitOutcome.Committed(version, true)
        : outcome;
  }

  /** A stale version is not tried again with its files: a cleanup that saw them may take them. */
  private CommitOutcome confirm(long version, Set<String> added) {
    return new StaleVersion(environment.store(), table, version)
        .outcome(later -> dataFiles(later.manifest().getFragmentsList()).anyMatch(added::contains));
  }

  private static Stream<String> dataFiles(List<DataFragment> fragments) {
    return fragments.stream().flatMap(each -> each.getFilesList().stream()).map(FileEntry::getPath);
  }

  /** The first version that names each data file, among those since the plan. */
  private Map<String, Long> committedFiles(TableHead head) {
    long planned =
        rewrites.stream().mapToLong(each -> each.result().task().readVersion()).min().orElse(0);
    Map<String, Long> versions = new HashMap<>();
    if (head.version() > planned) {
      BiConsumer<Long, DataFragment> note =
          (version, fragment) ->
              fragment
                  .getFilesList()
                  .forEach(file -> versions.merge(file.getPath(), version, Math::min));
      laterVersions.load(
          head.listing().versions().subMap(planned, false, head.version(), false).values());
      laterVersions.forEachFragment(
          manifest -> head.listing().versions().containsKey(manifest.version()),
          (manifest, fragment) -> note.accept(manifest.version(), fragment));
      head.manifest().getFragmentsList().forEach(each -> note.accept(head.version(), each));
    }
    return versions;
  }

  private void requireThisTable(FinishedRewrite rewrite) {
    ObjectStore store = environment.store();
    Location planned = Location.parse(rewrite.input().getFolder());
    if (!store.canonical(planned).equals(store.canonical(table.location()))) {
      throw new LaketenderException(
          "a result for %s cannot be committed to %s; name the table and branch that were planned"
              .formatted(planned, table));
    }
  }
}

package io.laketender.executor.internal.compaction;

import io.laketender.core.LaketenderException;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.plan.Fragment;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.plan.UnreachedFile;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.table.CommitOutcome;
import io.laketender.core.table.History;
import io.laketender.core.table.ManifestStore;
import io.laketender.executor.internal.concurrent.Interrupts;
import io.laketender.executor.internal.runtime.Failures;
import io.laketender.executor.internal.runtime.Resources;
import io.laketender.executor.internal.runtime.TaskContext;
import io.laketender.executor.internal.runtime.TaskPool;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Commits results that come from elsewhere. They may be stale, repeated or forged, so their files
 * are checked again.
 *
 * <p>The files of a result that conflicts are left to a cleanup. Another process may hold the same
 * result, and can commit it as soon as a restore has undone the conflict.
 */
public record ResultCommit(Resources resources, ManifestStore history, Options options) {
  // Output this fresh is accepted without the cost of loading the history.
  private static final Duration FRESH = Duration.ofHours(1);

  public Compacted commit(List<RewriteResult> results, Failures failures) {
    List<TableTally> tallies = new ArrayList<>();
    Set<TableTally> finished = new HashSet<>();
    results.stream()
        .distinct()
        .sorted(Comparator.comparingLong(result -> result.task().sources().get(0).id()))
        .collect(
            Collectors.groupingBy(
                result -> result.task().table(), TreeMap::new, Collectors.toList()))
        .forEach(
            (table, ofTable) -> {
              TableTally tally = new TableTally(table);
              tallies.add(tally);
              if (failures.succeeds(table, () -> commit(ofTable, tally))) {
                finished.add(tally);
              }
            });
    return Compacted.of(tallies, finished);
  }

  private void commit(List<RewriteResult> results, TableTally tally) {
    for (List<RewriteResult> batch : withoutOverlap(admitted(results))) {
      Interrupts.throwIfInterrupted();
      List<CommitOutcome> outcomes = new Committer(resources, history, options).commit(batch);
      for (int index = 0; index < batch.size(); index++) {
        tally.sawVersion(batch.get(index).task().readVersion());
        tally.record(batch.get(index), outcomes.get(index));
      }
      tally.throwIfUnsettled();
    }
  }

  /** Returns the results, or throws unless this process finds their files fresh and sound. */
  List<RewriteResult> admitted(List<RewriteResult> results) {
    requireFresh(results);
    return checked(results);
  }

  /** Refuses output that is gone, or so old that a cleanup elsewhere may be about to delete it. */
  private void requireFresh(List<RewriteResult> results) {
    Instant now = resources.now();
    Set<Location> aged = new HashSet<>();
    for (Location file : results.stream().flatMap(ResultCommit::files).toList()) {
      ObjectInfo found = resources.store().stat(file).orElseThrow(() -> stale(file, "is missing"));
      if (found.modified().isBefore(now.minus(FRESH))) {
        aged.add(file);
      }
    }
    if (aged.isEmpty()) {
      return;
    }
    History versions = history.history(options, now);
    Instant cutoff = versions.policy().orphans().olderThan().resolve(now);
    Optional<ObjectInfo> tooOld =
        unnamed(versions, aged).filter(file -> !file.modified().isAfter(cutoff)).findFirst();
    if (tooOld.isPresent()) {
      throw stale(tooOld.get().location(), "is old enough for a cleanup to delete it");
    }
  }

  private List<RewriteResult> checked(List<RewriteResult> results) {
    OutputCheck check =
        new OutputCheck(history.fileFormat(), options.isOn(CommonOptions.CHECK_ROWS));
    try (TaskPool pool = new TaskPool(resources, options, results.size())) {
      TaskContext context = pool.context(pool.newStore(), rows -> {});
      return pool.map(results, result -> check.passed(result, context));
    }
  }

  /** Two runs of one task must never share a commit; in a later one, the second conflicts. */
  private static List<List<RewriteResult>> withoutOverlap(List<RewriteResult> results) {
    List<List<RewriteResult>> batches = new ArrayList<>();
    Map<Long, Integer> firstFreeBatch = new HashMap<>();
    for (RewriteResult result : results) {
      List<Fragment> sources = result.task().sources();
      int batch =
          sources.stream()
              .mapToInt(source -> firstFreeBatch.getOrDefault(source.id(), 0))
              .max()
              .orElse(0);
      if (batch == batches.size()) {
        batches.add(new ArrayList<>());
      }
      batches.get(batch).add(result);
      sources.forEach(source -> firstFreeBatch.put(source.id(), batch + 1));
    }
    return batches;
  }

  /** Those of the files that belong to this history, and that none of its versions reaches. */
  private static Stream<ObjectInfo> unnamed(History versions, Set<Location> files) {
    return versions.unreached(Set.of(), List.of()).stream()
        .map(UnreachedFile::file)
        .filter(file -> files.contains(file.location()));
  }

  static Stream<Location> files(RewriteResult result) {
    return result.fragments().stream().flatMap(fragment -> fragment.files().stream());
  }

  private static LaketenderException stale(Location file, String problem) {
    return new LaketenderException(
        "the result's file " + file + " " + problem + "; plan and execute again");
  }
}

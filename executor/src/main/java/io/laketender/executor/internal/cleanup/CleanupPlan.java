package io.laketender.executor.internal.cleanup;

import io.laketender.core.option.ValueType;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.plan.UnreachedFile;
import io.laketender.core.plan.Version;
import io.laketender.core.report.CleanupReport;
import io.laketender.core.table.History;
import io.laketender.planner.internal.Expiry;
import io.laketender.planner.internal.RetentionPlanner;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a cleanup is to remove. A dry run shows this plan, and a real run executes it. */
public record CleanupPlan(
    String name,
    History history,
    Expiry expiry,
    List<UnreachedFile> deletable,
    List<UnreachedFile> tooRecent,
    long metadataBytes,
    boolean restsOnClock,
    List<String> warnings) {
  /**
   * The limits that a run sets on its cleanup.
   *
   * @param began the moment that ages are measured from
   * @param firstVersion the version that was the latest at that moment, if the run has seen it
   * @param keepsFirstVersion whether that version and all newer ones stay
   * @param plannedTasks what a dry run has not committed, though a real one would have by now
   * @param plannedVersions how many versions those tasks would have added
   */
  public record Scope(
      Instant began,
      long firstVersion,
      boolean keepsFirstVersion,
      List<RewriteTask> plannedTasks,
      int plannedVersions) {
    public static Scope at(Instant began) {
      return new Scope(began, Long.MAX_VALUE, false, List.of(), 0);
    }

    Scope asOf(Instant moment) {
      return new Scope(moment, firstVersion, keepsFirstVersion, plannedTasks, plannedVersions);
    }
  }

  public static CleanupPlan of(String name, History history, Scope scope) {
    RetentionPlanner planner = new RetentionPlanner(history.policy(), scope.began());
    List<Version> versions = new ArrayList<>(history.versions());
    long latest = versions.get(versions.size() - 1).number();
    for (int added = 1; added <= scope.plannedVersions(); added++) {
      versions.add(new Version(latest + added, scope.began(), List.of()));
    }
    Expiry expiry =
        planner.expiry(versions, scope.keepsFirstVersion() ? scope.firstVersion() : Long.MAX_VALUE);
    Set<Long> expired =
        expiry.expiredNumbers().stream()
            .filter(number -> number <= latest)
            .collect(Collectors.toSet());
    Instant latestCommit = latestCommitBefore(scope, history.versions());
    Map<Boolean, List<UnreachedFile>> byVerdict =
        history.unreached(expired, scope.plannedTasks()).stream()
            .collect(Collectors.partitioningBy(file -> planner.mayDelete(file, latestCommit)));
    List<UnreachedFile> deletable = byVerdict.getOrDefault(true, List.of());
    return new CleanupPlan(
        name,
        history,
        expiry,
        deletable,
        byVerdict.getOrDefault(false, List.of()),
        history.metadataBytes(expired),
        planner.restsOnClock(expiry, deletable),
        List.of());
  }

  /**
   * The run's own commits say nothing of what other writers have done with their files, and nor
   * does one that a fast clock has dated ahead.
   */
  private static Instant latestCommitBefore(Scope scope, List<Version> versions) {
    return versions.stream()
        .filter(
            version ->
                version.number() <= scope.firstVersion()
                    && !version.committed().isAfter(scope.began()))
        .reduce((older, newer) -> newer)
        .map(Version::committed)
        .orElse(Instant.MIN);
  }

  CleanupPlan withWarning(String warning) {
    return new CleanupPlan(
        name, history, expiry, deletable, tooRecent, metadataBytes, restsOnClock, List.of(warning));
  }

  public CleanupReport.Pruned forecast() {
    return report(expiry.expired(), deletable, metadataBytes, Stream.empty());
  }

  CleanupReport.Pruned report(
      List<Version> expired,
      List<UnreachedFile> deleted,
      long expiredBytes,
      Stream<String> ownWarnings) {
    return new CleanupReport.Pruned(
        name,
        expired,
        expiry.held(),
        deleted,
        expiredBytes + bytes(deleted),
        tooRecent.size(),
        Stream.of(warnings.stream(), minimumWarning(), history.warnings().stream(), ownWarnings)
            .flatMap(part -> part)
            .toList());
  }

  private Stream<String> minimumWarning() {
    int kept = expiry.withinMinimum().size();
    String minimum = ValueType.DURATION.format(history.policy().retention().minimum());
    return kept == 0
        ? Stream.empty()
        : Stream.of(
            "min_retention is %s, and keeps %d version(s) that would otherwise expire"
                .formatted(minimum, kept));
  }

  public static long bytes(List<UnreachedFile> files) {
    return files.stream().mapToLong(unreached -> unreached.file().size()).sum();
  }
}

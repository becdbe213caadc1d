package io.laketender.executor.internal.cleanup;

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
import java.util.Set;
import java.util.stream.Collectors;

/** What a cleanup is to remove. A dry run shows this plan, and a real run executes it. */
public record CleanupPlan(
    String name,
    History history,
    Expiry expiry,
    List<UnreachedFile> deletable,
    List<UnreachedFile> tooRecent,
    long metadataBytes) {
  /**
   * The limits that a run sets on its cleanup.
   *
   * @param began the moment that ages are measured from
   * @param keepFrom this version and all newer ones stay
   * @param plannedTasks what a dry run has not committed, though a real one would have by now
   * @param plannedVersions how many versions those tasks would have added
   */
  public record Scope(
      Instant began, long keepFrom, List<RewriteTask> plannedTasks, int plannedVersions) {
    public static Scope at(Instant began) {
      return new Scope(began, Long.MAX_VALUE, List.of(), 0);
    }
  }

  public static CleanupPlan of(String name, History history, Scope scope) {
    RetentionPlanner planner = new RetentionPlanner(history.retention(), scope.began());
    List<Version> versions = new ArrayList<>(history.versions());
    long latest = versions.isEmpty() ? 0 : versions.get(versions.size() - 1).number();
    for (int added = 1; added <= scope.plannedVersions(); added++) {
      versions.add(new Version(latest + added, scope.began(), List.of()));
    }
    Expiry expiry = planner.expiry(versions, scope.keepFrom());
    Set<Long> expired =
        expiry.expiredNumbers().stream()
            .filter(number -> number <= latest)
            .collect(Collectors.toSet());
    List<UnreachedFile> unreached =
        scope.plannedTasks().isEmpty()
            ? history.unreachedWithout(expired)
            : history.unreachedAfter(scope.plannedTasks(), expired);
    return new CleanupPlan(
        name,
        history,
        expiry,
        unreached.stream().filter(planner::mayDelete).toList(),
        unreached.stream().filter(file -> !planner.mayDelete(file)).toList(),
        history.metadataBytes(expired));
  }

  public CleanupReport.Pruned forecast() {
    return report(expiry.expired(), deletable, metadataBytes);
  }

  CleanupReport.Pruned report(
      List<Version> expired, List<UnreachedFile> deleted, long expiredBytes) {
    return new CleanupReport.Pruned(
        name,
        expired,
        expiry.held(),
        deleted,
        expiredBytes + bytes(deleted),
        tooRecent.size(),
        history.warnings());
  }

  public static long bytes(List<UnreachedFile> files) {
    return files.stream().mapToLong(unreached -> unreached.file().size()).sum();
  }
}

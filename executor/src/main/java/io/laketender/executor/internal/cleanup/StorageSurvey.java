package io.laketender.executor.internal.cleanup;

import io.laketender.core.option.Cutoff;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.plan.Version;
import io.laketender.core.report.InspectionReport;
import io.laketender.core.report.StorageSplit;
import io.laketender.core.table.DelayedDeletion;
import io.laketender.core.table.History;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds what holds a history's space, by asking what each further expiry would free. */
public final class StorageSurvey {
  private static final int RECENT_VERSIONS = 10;

  private final CleanupPlan plan;
  private final History history;
  private final Set<Long> released = new HashSet<>();
  private long freed;

  /** A survey on top of the plan of a cleanup that would run now. */
  public StorageSurvey(CleanupPlan plan) {
    this.plan = plan;
    this.history = plan.history();
  }

  public InspectionReport.Storage describe(List<RewriteTask> planned, Instant now) {
    List<Version> versions = history.versions();
    return new InspectionReport.Storage(
        split(versions.subList(0, Math.max(0, versions.size() - 1))),
        versions.subList(Math.max(0, versions.size() - RECENT_VERSIONS), versions.size()),
        replacedFilesExpire(planned, now));
  }

  private Optional<Instant> replacedFilesExpire(List<RewriteTask> planned, Instant now) {
    Optional<Instant> versionsExpire =
        history
            .policy()
            .retention()
            .olderThan()
            .filter(Cutoff.Age.class::isInstance)
            .map(age -> now.plus(Duration.between(age.resolve(now), now)))
            .map(
                time ->
                    Collections.max(
                        List.of(time, now.plus(history.policy().retention().minimum()))));
    return history instanceof DelayedDeletion delayed
        ? delayed.replacedFilesExpire(planned, versionsExpire)
        : versionsExpire;
  }

  private StorageSplit split(List<Version> past) {
    long reclaimable = plan.forecast().bytesRemoved();
    long unverified = CleanupPlan.bytes(plan.tooRecent());
    released.addAll(plan.expiry().expiredNumbers());
    freed = reclaimable + unverified;

    Map<String, List<Version>> byHolder =
        past.stream()
            .collect(
                Collectors.groupingBy(
                    version -> String.join(", ", version.heldBy()),
                    LinkedHashMap::new,
                    Collectors.toList()));
    long heldByRetention = release(byHolder.getOrDefault("", List.of()));
    byHolder.remove("");
    Map<String, Long> heldByRef = new LinkedHashMap<>();
    byHolder.forEach((holder, versions) -> heldByRef.put(holder, release(versions)));

    long live = history.storedBytes() - freed;
    return new StorageSplit(plan.name(), live, heldByRetention, heldByRef, reclaimable, unverified);
  }

  /** The bytes that would be freed if these versions went too. */
  private long release(List<Version> versions) {
    versions.forEach(version -> released.add(version.number()));
    long before = freed;
    long files =
        history instanceof DelayedDeletion delayed
            ? delayed.bytesFreedWithout(released)
            : CleanupPlan.bytes(history.unreached(released, List.of()));
    freed = files + history.metadataBytes(released);
    return freed - before;
  }
}

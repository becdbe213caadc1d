package io.laketender.executor.internal.cleanup;

import io.laketender.core.ProgressListener;
import io.laketender.core.event.RunEvent;
import io.laketender.core.plan.UnreachedFile;
import io.laketender.core.plan.Version;
import io.laketender.core.report.CleanupReport;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.StorageException;
import io.laketender.core.table.History;
import io.laketender.executor.internal.concurrent.Interrupts;
import io.laketender.executor.internal.concurrent.RateLimiter;
import io.laketender.executor.internal.concurrent.Ticker;
import io.laketender.executor.internal.runtime.Deletions;
import io.laketender.executor.internal.runtime.Failures;
import io.laketender.executor.internal.runtime.ProgressMeter;
import io.laketender.executor.internal.runtime.Resources;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * One execution of a {@link CleanupPlan}. Versions go first, so that a crash leaves only files that
 * nothing names. Files then go in rounds of about a second, each after a fresh look at the refs and
 * versions, because a tag or a restore may land meanwhile.
 */
public final class Cleanup {
  private static final int FIRST_ROUND = 256;
  private static final long ROUND_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Resources resources;
  private final CleanupPlan plan;
  private final History history;
  private final List<UnreachedFile> deleted = new ArrayList<>();
  private final Map<Location, StorageException> undeleted = new HashMap<>();
  private List<Version> expired = List.of();
  private long expiredBytes;

  public Cleanup(Resources resources, CleanupPlan plan) {
    this.resources = resources;
    this.plan = plan;
    this.history = plan.history();
  }

  /** What was removed, which after a failure is less than the plan. */
  public CleanupReport.Pruned run(Failures failures) {
    long requestsPerSecond =
        history.policy().deleteRequestsPerSecond().orElse(RateLimiter.UNLIMITED);
    Runnable steps =
        () -> {
          // On a full disk the expiry may need the very space that the deletes give back.
          failures.succeeds(plan.name(), this::expireVersions);
          deleteFiles();
          Deletions.throwIfAny(undeleted);
        };
    failures.succeeds(
        plan.name(), () -> resources.store().throttle().limitingRequests(requestsPerSecond, steps));
    return plan.report(expired, deleted, expiredBytes, billingWarning());
  }

  private Stream<String> billingWarning() {
    return deleted.stream()
        .limit(1)
        .filter(gone -> resources.store().keepsDeleted(gone.file().location()))
        .map(
            gone ->
                "the bucket is versioned, so it goes on billing what was deleted; give it a"
                    + " lifecycle rule that expires noncurrent versions");
  }

  private void expireVersions() {
    Set<Long> spared = new HashSet<>(plan.expiry().expiredNumbers());
    History.Expired outcome = resources.events().expiring(() -> history.expire(Set.copyOf(spared)));
    Set<Long> removed = outcome.versions();
    undeleted.putAll(outcome.undeleted());
    spared.removeIf(removed::contains);
    expired =
        plan.expiry().expired().stream()
            .filter(version -> removed.contains(version.number()))
            .toList();
    expiredBytes = plan.metadataBytes() - history.metadataBytes(spared);
    if (!expired.isEmpty()) {
      List<Long> numbers = expired.stream().map(Version::number).toList();
      resources.events().emit(origin -> new RunEvent.Expired(origin, numbers, expiredBytes));
    }
  }

  private void deleteFiles() {
    List<UnreachedFile> files = plan.deletable();
    if (files.isEmpty()) {
      // The format may still list files that an earlier run deleted just before it died.
      history.deleted(List.of());
      return;
    }
    ProgressMeter meter =
        new ProgressMeter(
            resources.events(), plan.name(), ProgressListener.Phase.DELETING, files.size());
    meter.advance(0);
    Ticker ticker = resources.settings().ticker();
    long allowed = resources.store().deletesPerSecond(files.get(0).file().location());
    long size = Math.min(FIRST_ROUND, allowed);
    for (int start = 0; start < files.size(); ) {
      Interrupts.throwIfInterrupted();
      List<UnreachedFile> round = files.subList(start, (int) Math.min(files.size(), start + size));
      List<UnreachedFile> confirmed = history.stillUnreached(round);
      long began = ticker.nanoTime();
      delete(confirmed);
      boolean quick = ticker.nanoTime() - began < ROUND_NANOS;
      size = quick ? Math.min(size * 2, allowed) : Math.max(1, size * 3 / 4);
      start += round.size();
      meter.advance(round.size());
    }
  }

  private void delete(List<UnreachedFile> files) {
    Map<Location, StorageException> failures =
        resources.events().deleting(files, () -> resources.store().delete(locations(files)));
    undeleted.putAll(failures);
    List<UnreachedFile> gone =
        files.stream().filter(file -> !failures.containsKey(file.file().location())).toList();
    deleted.addAll(gone);
    history.deleted(locations(gone));
    if (gone.isEmpty() && undeleted.size() >= FIRST_ROUND) {
      // A store that refuses everything need not be asked about every other file.
      Deletions.throwIfAny(undeleted);
    }
  }

  private static List<Location> locations(List<UnreachedFile> files) {
    return files.stream().map(unreached -> unreached.file().location()).toList();
  }
}

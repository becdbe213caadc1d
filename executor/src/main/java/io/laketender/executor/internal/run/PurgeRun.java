package io.laketender.executor.internal.run;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.event.RunEvent;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Cutoff;
import io.laketender.core.option.Option;
import io.laketender.core.option.Options;
import io.laketender.core.plan.Version;
import io.laketender.core.report.CleanupReport;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.report.IndexReport;
import io.laketender.core.report.OptimizationReport;
import io.laketender.core.report.PurgeReport;
import io.laketender.core.table.ManifestStore;
import io.laketender.core.table.Purgeable;
import io.laketender.executor.internal.compaction.Compacted;
import io.laketender.executor.internal.runtime.Failures;
import io.laketender.executor.internal.runtime.Resources;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * One call of {@code purge}. Every history is rewritten first, so that one wait serves them all.
 */
final class PurgeRun {
  private static final Duration GRACE = Duration.ofSeconds(10);

  private static final int GRACES_FOR_KNOWN_CLIENTS = 10;

  private final Target target;
  private final Resources resources;
  private final Options options;
  private final boolean dryRun;
  private final Instant began;
  private final Failures failures;
  private final List<OptimizationReport> reports = new ArrayList<>();
  private final List<PurgeReport.Remnant> remnants = new ArrayList<>();
  private final Set<String> beyondSight =
      new LinkedHashSet<>(
          List.of(
              "backups, replicas, exports and clones that lie elsewhere",
              "earlier versions of objects in a versioned bucket, snapshots of the file system, and"
                  + " the freed blocks of a disk"));

  /** A history whose latest version holds nothing of what could be erased. */
  private record Sealed(ManifestStore history, Purgeable.Purge purge, long version) {}

  PurgeRun(Target target, Options options) {
    this.target = target;
    this.resources = target.resources();
    this.options = options;
    this.dryRun = options.isOn(CommonOptions.DRY_RUN);
    this.began = resources.now();
    this.failures = resources.newFailures();
  }

  PurgeReport report() {
    if (options.get(CommonOptions.OLDER_THAN).isPresent()
        || options.get(CommonOptions.RETAIN_VERSIONS).isPresent()) {
      throw new InvalidOptionException(
          "a purge expires all history, so it takes no retention; leave it out");
    }
    List<Sealed> sealed = new ArrayList<>();
    target.forEach(
        target.select(
            options,
            failures,
            Option.Step.COMPACT,
            Option.Step.INDEX,
            Option.Step.CLEANUP,
            Option.Step.PURGE),
        each ->
            failures.succeeds(each.history().name(), () -> rewrite(each).ifPresent(sealed::add)));
    if (!sealed.isEmpty()) {
      sleepForGrace();
    }
    for (Sealed each : sealed) {
      String name = each.history().name();
      resources.events().runAt(name, () -> failures.succeeds(name, () -> expire(each)));
    }
    reports.add(OptimizationReport.of(dryRun, List.of(), failures.toList()));
    return new PurgeReport(
        OptimizationReport.of(dryRun, reports), remnants, List.copyOf(beyondSight));
  }

  /** Empty if no history is to expire. */
  private Optional<Sealed> rewrite(Target.Selection selection) {
    ManifestStore history = selection.history();
    if (!(history instanceof Purgeable purgeable)) {
      throw new UnsupportedTableException(history.name() + ": its format cannot be purged");
    }
    Purgeable.Purge purge = purgeable.purge(options);
    beyondSight.addAll(purge.beyondSight());
    if (purge.obstacle().isPresent()) {
      remnants.add(new PurgeReport.Remnant(history.name(), purge.obstacle().get()));
      return Optional.empty();
    }
    // The inputs are about to go, so nothing could mend a faulty rewrite later.
    Options erasing = options.with(Purgeable.ERASING, true).with(CommonOptions.CHECK_ROWS, true);
    Target.Selection tables =
        Target.Selection.of(history, List.copyOf(selection.tables().keySet()), erasing);
    CompactionRun compaction = new CompactionRun(resources, erasing);
    IndexRun index =
        new IndexRun(resources, purge.forIndexes(), compaction.failures().ofLaterStep());
    CleanupRun forecast =
        new CleanupRun(resources, expiring(purge), compaction.failures().ofLaterStep());
    Compacted compacted = compaction.compactBeforeCleanup(tables, tables);
    if (compaction.failures().isEmpty()) {
      index.updateIfIndexable(history);
    }
    if (dryRun) {
      forecast.cleanAfter(
          history,
          compacted.then(new Compacted(List.of(), List.of(), 1, Long.MAX_VALUE, Set.of())),
          expiring(purge));
    }
    OptimizationReport report =
        new OptimizationReport(compaction.report(), index.report(), forecast.report());
    note(report);
    // History is given up only for rows that really go.
    return dryRun || !report.failures().isEmpty()
        ? Optional.empty()
        : Optional.of(seal(history, purge));
  }

  private Sealed seal(ManifestStore history, Purgeable.Purge purge) {
    long version = purge.seal();
    resources.events().committed(RunEvent.Committed.Reason.PURGE, version);
    return new Sealed(history, purge, version);
  }

  private boolean outwaitsClients(Purgeable.Purge purge) {
    for (int waits = 1; purge.hasEarlierClients(); waits++) {
      if (waits == GRACES_FOR_KNOWN_CLIENTS) {
        return false;
      }
      sleepForGrace();
    }
    return true;
  }

  private void sleepForGrace() {
    resources.settings().ticker().sleep(options.get(CommonOptions.GRACE).orElse(GRACE));
  }

  private void expire(Sealed sealed) {
    ManifestStore history = sealed.history();
    if (!outwaitsClients(sealed.purge())) {
      remnants.add(
          new PurgeReport.Remnant(
              history.name(),
              "a transaction from before the purge is still open, so no history expired; purge"
                  + " again once it has ended"));
      return;
    }
    Options retention = expiring(sealed.purge());
    CleanupRun cleanup = new CleanupRun(resources, retention, resources.newFailures());
    cleanup.cleanBefore(history, sealed.version(), retention);
    note(
        new OptimizationReport(
            new CompactionReport(false, List.of(), List.of(), List.of()),
            new IndexReport(false, List.of(), List.of(), List.of()),
            cleanup.report()));
    // The check reads the history again, and does not go by what the cleanup has reported.
    List<Version> left =
        history.history(retention, resources.now()).versions().stream()
            .filter(version -> version.number() < sealed.version())
            .toList();
    if (left.stream().anyMatch(version -> version.heldBy().isEmpty())) {
      remnants.add(
          new PurgeReport.Remnant(
              history.name(),
              "%d earlier version(s) did not expire; if min_retention holds them, purge again once it has passed"
                  .formatted(left.size())));
    }
    if (left.isEmpty()) {
      sealed
          .purge()
          .finish(began)
          .forEach(remnant -> remnants.add(new PurgeReport.Remnant(history.name(), remnant)));
    }
  }

  private void note(OptimizationReport report) {
    reports.add(report);
    report
        .compaction()
        .blocked()
        .forEach(
            work ->
                remnants.add(
                    new PurgeReport.Remnant(
                        work.table(),
                        "files with deleted rows were not rewritten: " + work.reason())));
    for (IndexReport.Table table : report.index().tables()) {
      table.indexes().stream()
          .filter(
              index ->
                  index.action() == IndexReport.Action.SKIPPED
                      || index.action() == IndexReport.Action.UP_TO_DATE)
          .forEach(
              index ->
                  remnants.add(
                      new PurgeReport.Remnant(
                          table.name(),
                          "the index %s was not rebuilt (%s); drop it, or name a builder that can"
                              .formatted(
                                  index.name(),
                                  index.detail().isEmpty()
                                      ? "there is no row to build it from"
                                      : index.detail()))));
    }
    for (CleanupReport.Pruned history : report.cleanup().histories()) {
      history
          .held()
          .forEach(
              version ->
                  remnants.add(
                      new PurgeReport.Remnant(
                          history.name(),
                          "version %d is held by %s; remove that, and purge again"
                              .formatted(
                                  version.number(), String.join(" and ", version.heldBy())))));
    }
  }

  private static Options expiring(Purgeable.Purge purge) {
    return purge
        .forCleanup()
        .with(CommonOptions.OLDER_THAN, Cutoff.age(Duration.ZERO))
        .with(CommonOptions.RETAIN_VERSIONS, 1);
  }
}

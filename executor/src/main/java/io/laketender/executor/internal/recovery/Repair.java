package io.laketender.executor.internal.recovery;

import static java.util.Objects.requireNonNull;

import io.laketender.core.LaketenderException;
import io.laketender.core.ProgressListener;
import io.laketender.core.event.RunEvent;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.report.RepairReport;
import io.laketender.core.storage.Location;
import io.laketender.core.table.Recovery;
import io.laketender.core.table.Verifiable;
import io.laketender.executor.internal.runtime.Failures;
import io.laketender.executor.internal.runtime.ProgressMeter;
import io.laketender.executor.internal.runtime.Resources;
import io.laketender.executor.internal.runtime.TaskPool;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Mends one history, from a backup or by giving up what is lost. What stays unsound is a failure.
 */
public record Repair(Resources resources, Options options, Failures failures) {
  public RepairReport.Repaired fromBackup(String name, Recovery history, Location root) {
    Location backup = resources.store().canonical(history.within(root));
    Recovery.RepairPlan plan = history.planRepair(backup, options);
    List<Verifiable.FileCheck> checks = copies(plan).map(Recovery.Copy::check).toList();
    Map<Location, Finding> unsound =
        Finding.ofAll(checks, resources, options).stream()
            .filter(finding -> finding.fault().isPresent())
            .collect(Collectors.toMap(Finding::file, finding -> finding));
    List<RepairReport.Restored> restored =
        unsound.isEmpty() ? List.of() : restore(name, history, backup, plan, unsound);
    return new RepairReport.Repaired(
        name, checks.size(), restored, List.of(), OptionalLong.empty());
  }

  public RepairReport.Repaired dropDamaged(String name, Recovery history) {
    List<Finding> findings = Finding.ofAll(history.latestFileChecks(options), resources, options);
    Set<Location> damaged = new HashSet<>();
    for (Finding finding : findings) {
      if (finding.damagedFile().isPresent()) {
        damaged.add(finding.file());
      } else {
        finding.fault().ifPresent(fault -> failures.add(name, fault));
      }
    }
    Recovery.Dropped dropped =
        damaged.isEmpty()
            ? new Recovery.Dropped(List.of(), List.of())
            : history.drop(damaged, options);
    dropped
        .committedVersions()
        .forEach(
            version ->
                resources
                    .events()
                    .committed(RunEvent.Committed.Reason.REPAIR, OptionalLong.of(version)));
    OptionalLong version = dropped.committedVersions().stream().mapToLong(Long::longValue).max();
    return new RepairReport.Repaired(name, findings.size(), List.of(), dropped.losses(), version);
  }

  private record Outcome(
      List<RepairReport.Restored> restored, Optional<LaketenderException> fault) {}

  private List<RepairReport.Restored> restore(
      String name,
      Recovery history,
      Location backup,
      Recovery.RepairPlan plan,
      Map<Location, Finding> unsound) {
    // Planned again, which also leaves out what a cleanup has taken with its last version
    // meanwhile.
    Map<Location, Verifiable.FileCheck> thorough =
        copies(history.planRepair(backup, options.with(CommonOptions.FULL, true)))
            .collect(Collectors.toMap(Recovery.Copy::source, Recovery.Copy::check));
    Map<Location, Checksum> checksums =
        BackupRecord.read(resources.store(), backup).map(BackupRecord::checksums).orElse(Map.of());
    Predicate<Recovery.Copy> wanted =
        file -> unsound.containsKey(file.source()) && thorough.containsKey(file.source());
    ProgressMeter meter =
        new ProgressMeter(
            resources.events(),
            name,
            ProgressListener.Phase.COPYING,
            copies(plan).filter(wanted).count());
    List<Outcome> outcomes = new ArrayList<>();
    try (TaskPool pool = new TaskPool(resources, options, unsound.size())) {
      Restoration restoration =
          new Restoration(pool, checksums, options.isOn(CommonOptions.DRY_RUN));
      for (boolean versions : List.of(false, true)) {
        outcomes.addAll(
            pool.map(
                (versions ? plan.metadata() : plan.files()).stream().filter(wanted).toList(),
                file -> {
                  Finding finding = requireNonNull(unsound.get(file.source()));
                  Outcome outcome =
                      attempt(
                          finding,
                          () ->
                              restoration.restore(
                                  file, requireNonNull(thorough.get(file.source())), versions));
                  meter.advance(1);
                  return outcome;
                }));
      }
    }
    outcomes.forEach(outcome -> outcome.fault().ifPresent(fault -> failures.add(name, fault)));
    return outcomes.stream().flatMap(outcome -> outcome.restored().stream()).distinct().toList();
  }

  private static Outcome attempt(Finding finding, Supplier<List<RepairReport.Restored>> restore) {
    if (finding.damagedFile().isEmpty()) {
      return new Outcome(List.of(), finding.fault());
    }
    try {
      return new Outcome(restore.get(), Optional.empty());
    } catch (RuntimeException e) {
      return new Outcome(List.of(), Optional.of(Failures.explain(finding.file().toString(), e)));
    }
  }

  private static Stream<Recovery.Copy> copies(Recovery.RepairPlan plan) {
    return Stream.concat(plan.files().stream(), plan.metadata().stream());
  }
}

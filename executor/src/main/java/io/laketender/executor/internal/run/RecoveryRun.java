package io.laketender.executor.internal.run;

import io.laketender.core.LaketenderException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Option;
import io.laketender.core.option.Options;
import io.laketender.core.report.BackupReport;
import io.laketender.core.report.RepairReport;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.table.ManifestStore;
import io.laketender.core.table.Recoverable;
import io.laketender.core.table.Recovery;
import io.laketender.executor.internal.recovery.Backup;
import io.laketender.executor.internal.recovery.Repair;
import io.laketender.executor.internal.runtime.Failures;
import io.laketender.executor.internal.runtime.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Backs up or repairs each history that the options select. */
final class RecoveryRun {
  private final Target target;
  private final Resources resources;
  private final Options options;
  private final Failures failures;

  RecoveryRun(Target target, Options options) {
    this.target = target;
    this.resources = target.resources();
    this.options = options;
    this.failures = resources.newFailures();
  }

  BackupReport backup(Location destination) {
    List<Target.Selection> selected = target.select(options, failures, Option.Step.BACKUP);
    Backup backup = new Backup(resources, destination, options);
    selected.stream()
        .findFirst()
        .flatMap(first -> recovery(first.history()).enclosingFolder())
        .ifPresent(backup::claimFor);
    List<BackupReport.Copied> copied = forEach(selected, backup::copy);
    return new BackupReport(options.isOn(CommonOptions.DRY_RUN), copied, failures.toList());
  }

  RepairReport repair(Location backup) {
    List<Target.Selection> selected = target.select(options, failures, Option.Step.REPAIR);
    try (Stream<ObjectInfo> files = resources.store().list(backup)) {
      if (files.findAny().isEmpty()) {
        throw new LaketenderException(
            backup + " holds no backup; name the folder that backup was given");
      }
    }
    Repair repair = new Repair(resources, options, failures);
    return report(forEach(selected, (name, history) -> repair.fromBackup(name, history, backup)));
  }

  RepairReport dropDamaged() {
    List<Target.Selection> selected = target.select(options, failures, Option.Step.REPAIR);
    return report(forEach(selected, new Repair(resources, options, failures)::dropDamaged));
  }

  private RepairReport report(List<RepairReport.Repaired> repaired) {
    return new RepairReport(options.isOn(CommonOptions.DRY_RUN), repaired, failures.toList());
  }

  private <T> List<T> forEach(
      List<Target.Selection> selected, BiFunction<String, Recovery, T> work) {
    List<T> results = new ArrayList<>();
    target.forEach(
        selected,
        each -> {
          String name = each.history().name();
          failures
              .attempt(name, () -> work.apply(name, recovery(each.history())))
              .ifPresent(results::add);
        });
    return results;
  }

  private static Recovery recovery(ManifestStore history) {
    if (history instanceof Recoverable recoverable) {
      return recoverable.recovery();
    }
    throw new UnsupportedTableException(
        history.name() + ": its format cannot be backed up or repaired");
  }
}

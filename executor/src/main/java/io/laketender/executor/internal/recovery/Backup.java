package io.laketender.executor.internal.recovery;

import io.laketender.core.LaketenderException;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.report.BackupReport;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.table.BackupPlan;
import io.laketender.core.table.Recovery;
import io.laketender.executor.internal.runtime.Deletions;
import io.laketender.executor.internal.runtime.Resources;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Copies one history: first the files, then the record of them, and last the metadata. So a run
 * that is killed adds nothing that a reader would see, and leaves the earlier backup as it was.
 *
 * <p>It holds nothing in the source. If a cleanup takes a file meanwhile, the history has moved on,
 * and is planned again; what has been copied by then still counts.
 */
public final class Backup {
  private static final int PLANS = 20;

  private final Resources resources;
  private final ObjectStore store;
  private final Options options;
  private final boolean dryRun;
  private final Location root;

  public Backup(Resources resources, Location destination, Options options) {
    this.resources = resources;
    this.store = resources.store();
    this.options = options;
    this.dryRun = options.isOn(CommonOptions.DRY_RUN);
    this.root = store.canonical(destination);
  }

  /** Sets the destination aside for a folder of tables, each of which gets a folder within it. */
  public void claimFor(Location folder) {
    Destination destination = new Destination(store, root);
    destination.requireApartFrom(List.of(folder));
    claim(destination.recordOf("the folder " + store.canonical(folder)));
  }

  public BackupReport.Copied copy(String name, Recovery history) {
    Destination destination = new Destination(store, store.canonical(history.within(root)));
    FileCopies copies = null;
    Set<Location> faulty = Set.of();
    for (int plans = 0; plans < PLANS; plans++) {
      try (BackupPlan plan = history.planBackup(destination.folder(), options)) {
        resources.events().sawVersion(plan.version());
        destination.requireApartFrom(plan.sourceFolders());
        BackupRecord record = destination.recordFor(plan);
        plan.requireSameHistory();
        if (copies == null) {
          copies = begin(destination, record);
        }
        Map<Location, LaketenderException> faults = copies.transfer(name, plan.files());
        if (faults.isEmpty()) {
          publish(plan, destination, copies);
          return report(name, plan, copies.copied());
        }
        throwIfRepeated(faults, faulty);
        faulty = faults.keySet();
      }
    }
    throw new LaketenderException(
        name
            + " loses files to a cleanup faster than they are copied; give it a longer retention,"
            + " and run again");
  }

  private FileCopies begin(Destination destination, BackupRecord record) {
    claim(record);
    Map<Location, Long> sizes = destination.sizes();
    if (!dryRun) {
      Deletions.discard(store, sizes.keySet().stream().filter(Destination::isLeftover).toList());
    }
    return new FileCopies(resources, options, record.checksums(), sizes);
  }

  private void claim(BackupRecord record) {
    if (!dryRun && record.version() == BackupRecord.NO_VERSION) {
      record.write(store);
    }
  }

  private void publish(BackupPlan plan, Destination destination, FileCopies copies) {
    // Read again, since another run may have published a later version meanwhile.
    BackupRecord before = destination.recordFor(plan);
    BackupRecord after =
        new BackupRecord(destination.folder(), plan.source(), plan.version(), copies.checksums());
    if (!dryRun) {
      if (!after.equals(before)) {
        after.write(store);
      }
      plan.publish();
    }
  }

  /** A file that a fresh plan still needs was not taken by a cleanup. */
  private static void throwIfRepeated(
      Map<Location, LaketenderException> faults, Set<Location> before) {
    Optional<LaketenderException> fault =
        faults.keySet().stream().filter(before::contains).sorted().findFirst().map(faults::get);
    if (fault.isPresent()) {
      throw new LaketenderException(
          "no new backup was published, since " + fault.get().getMessage(), fault.get());
    }
  }

  private static BackupReport.Copied report(
      String name, BackupPlan plan, Map<Location, Long> copied) {
    long kept = plan.files().stream().filter(file -> !copied.containsKey(file.inBackup())).count();
    long bytes = copied.values().stream().mapToLong(Long::longValue).sum();
    return new BackupReport.Copied(
        name, plan.target(), plan.version(), copied.size(), bytes, (int) kept, plan.warnings());
  }
}

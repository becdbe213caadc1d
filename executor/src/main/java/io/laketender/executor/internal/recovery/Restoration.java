package io.laketender.executor.internal.recovery;

import io.laketender.core.LaketenderException;
import io.laketender.core.format.RewriteContext;
import io.laketender.core.report.RepairReport;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.table.Recovery;
import io.laketender.core.table.Verifiable;
import io.laketender.executor.internal.runtime.TaskPool;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Puts one unsound file back. Its check is run on the copy first, and the copy is compared with its
 * recorded checksum. Only a file that a check has found at fault is ever written.
 */
record Restoration(TaskPool pool, Map<Location, Checksum> checksums, boolean dryRun) {
  /**
   * Returns what was put back, which is nothing if the file is sound by now.
   *
   * @param file with the check that it failed
   * @param thorough the check that a copy must pass
   * @param isVersion whether a writer may take the file's name while it is missing
   * @throws LaketenderException if the backup cannot mend it
   */
  List<RepairReport.Restored> restore(
      Recovery.Copy file, Verifiable.FileCheck thorough, boolean isVersion) {
    ObjectStore store = pool.newStore();
    Map<Location, ObjectInfo> copies = new LinkedHashMap<>();
    RewriteContext mended =
        pool.context(new BackupView(store, file, copies::containsKey), rows -> {});
    Finding finding = Finding.of(file.check(), mended);
    // Each round may show one more file that is lost, such as another sidecar.
    while (finding.damagedFile().isPresent()) {
      Location damaged = finding.damagedFile().get();
      LaketenderException fault = finding.fault().orElseThrow();
      if (copies.containsKey(damaged)) {
        throw unmendable(damaged, "its copy in the backup fails the check too", fault);
      }
      copies.put(
          damaged,
          BackupView.placeOf(file, damaged)
              .flatMap(store::stat)
              .orElseThrow(() -> unmendable(damaged, "the backup does not have it", fault)));
      finding = Finding.of(thorough, mended);
    }
    finding.throwIfUnsettled();
    List<RepairReport.Restored> restored = new ArrayList<>();
    copies.forEach(
        (damaged, copy) -> {
          putBack(store, copy, damaged, isVersion);
          restored.add(new RepairReport.Restored(damaged, copy.size()));
        });
    return restored;
  }

  private void putBack(ObjectStore store, ObjectInfo copy, Location damaged, boolean isVersion) {
    Consumer<Checksum> compare =
        found -> {
          if (!found.equals(checksums.getOrDefault(copy.location(), found))) {
            throw unmendable(damaged, "its copy has changed since it was backed up", null);
          }
        };
    if (dryRun) {
      compare.accept(Checksum.of(store, copy.location(), copy.size()));
    } else if (!isVersion || store.stat(damaged).isPresent()) {
      Checksum.copy(store, copy.location(), damaged, copy.size(), compare);
    } else if (!store.putIfAbsent(damaged, store.readAll(copy.location()))) {
      throw new LaketenderException(
          damaged + " was written by another client meanwhile, and was left alone; run verify");
    }
  }

  private static LaketenderException unmendable(
      Location file, String why, @Nullable LaketenderException cause) {
    return new LaketenderException(
        "%s is missing or damaged, and %s; try another backup, or else run repair --drop-damaged and let the versions that name it expire"
            .formatted(file, why),
        cause);
  }
}

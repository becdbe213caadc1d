package io.laketender.executor.internal.recovery;

import io.laketender.core.DamagedFileException;
import io.laketender.core.LaketenderException;
import io.laketender.core.ProgressListener;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.table.Recovery;
import io.laketender.executor.internal.runtime.Deletions;
import io.laketender.executor.internal.runtime.ProgressMeter;
import io.laketender.executor.internal.runtime.Resources;
import io.laketender.executor.internal.runtime.TaskPool;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Brings the files of one backup into its folder, over as many plans as that takes. */
final class FileCopies {
  private final Resources resources;
  private final Options options;
  private final Map<Location, Checksum> recorded;
  private final Map<Location, Long> sizes;
  private final Map<Location, Checksum> sound = new ConcurrentHashMap<>();
  private final Map<Location, Long> copied = new ConcurrentHashMap<>();

  /** Takes what earlier runs have recorded, and the sizes of the files that are in the folder. */
  FileCopies(
      Resources resources,
      Options options,
      Map<Location, Checksum> recorded,
      Map<Location, Long> sizes) {
    this.resources = resources;
    this.options = options;
    this.recorded = recorded;
    this.sizes = new ConcurrentHashMap<>(sizes);
    if (!options.isOn(CommonOptions.FULL)) {
      sound.putAll(checksums());
    }
  }

  /**
   * Copies and checks what the folder lacks.
   *
   * @return the reason for each file that is missing or damaged in the source
   */
  Map<Location, LaketenderException> transfer(String name, List<Recovery.Copy> files) {
    List<Recovery.Copy> wanted =
        files.stream().filter(file -> !sound.containsKey(file.inBackup())).toList();
    Map<Location, LaketenderException> faults = new ConcurrentHashMap<>();
    ProgressMeter meter =
        new ProgressMeter(resources.events(), name, ProgressListener.Phase.COPYING, wanted.size());
    try (TaskPool pool = new TaskPool(resources, withEnoughThreads(), wanted.size())) {
      List<Optional<Arrived>> arrived =
          pool.map(
              wanted,
              file -> {
                Optional<Arrived> copy = copy(file, pool.newStore(), faults);
                meter.advance(1);
                return copy;
              });
      // Only now, since the check of one file may look for others.
      if (!options.isOn(CommonOptions.DRY_RUN)) {
        pool.map(
            arrived.stream().flatMap(Optional::stream).toList(), each -> check(each, pool, faults));
      }
    }
    return faults;
  }

  /** Of every file in the folder that is known to have been sound, earlier backups' included. */
  Map<Location, Checksum> checksums() {
    Map<Location, Checksum> all = new HashMap<>(recorded);
    all.entrySet()
        .removeIf(each -> each.getValue().size() != sizes.getOrDefault(each.getKey(), -1L));
    all.putAll(sound);
    return all;
  }

  /** The size of each file that this run has copied or, in a dry run, would. */
  Map<Location, Long> copied() {
    return copied;
  }

  private record Arrived(Recovery.Copy file, Checksum checksum) {}

  private Optional<Arrived> copy(
      Recovery.Copy file, ObjectStore store, Map<Location, LaketenderException> faults) {
    Location place = file.inBackup();
    try {
      Optional<Checksum> earlier = earlierCopy(file, store);
      if (earlier.isPresent()) {
        return Optional.of(new Arrived(file, earlier.get()));
      }
      long size = Finding.requireSize(store, file.check());
      if (options.isOn(CommonOptions.DRY_RUN)) {
        copied.put(place, size);
        return Optional.empty();
      }
      Checksum checksum =
          Checksum.copy(store, file.source(), place, size, sum -> requireAsRecorded(file, sum));
      copied.put(place, size);
      sizes.put(place, size);
      return Optional.of(new Arrived(file, checksum));
    } catch (LaketenderException e) {
      if (new Finding(file.source(), 0, Optional.of(e))
          .damagedFile()
          .filter(file.source()::equals)
          .isEmpty()) {
        throw e;
      }
      faults.put(file.source(), e);
      return Optional.empty();
    }
  }

  /** A file appears whole or not at all, so what a killed run left needs only to be checked. */
  private Optional<Checksum> earlierCopy(Recovery.Copy file, ObjectStore store) {
    Long size = sizes.get(file.inBackup());
    Optional<Checksum> expected = Optional.ofNullable(recorded.get(file.inBackup()));
    if (size == null || (expected.isEmpty() && size != Finding.requireSize(store, file.check()))) {
      return Optional.empty();
    }
    return Optional.of(Checksum.of(store, file.inBackup(), size))
        .filter(found -> found.equals(expected.orElse(found)));
  }

  /**
   * Files never change, so a second copy that differs from the first is no better than a lost one.
   */
  private void requireAsRecorded(Recovery.Copy file, Checksum checksum) {
    if (!checksum.equals(recorded.getOrDefault(file.inBackup(), checksum))) {
      throw new DamagedFileException(file.source(), "it has changed since it was first backed up");
    }
  }

  private Finding check(Arrived arrived, TaskPool pool, Map<Location, LaketenderException> faults) {
    Recovery.Copy file = arrived.file();
    ObjectStore copies = new BackupView(pool.newStore(), file, any -> true);
    Finding finding = Finding.of(file.check(), pool.context(copies, rows -> {}));
    finding.throwIfUnsettled();
    if (finding.damagedFile().isEmpty()) {
      sound.put(file.inBackup(), arrived.checksum());
      return finding;
    }
    faults.put(file.source(), finding.fault().orElseThrow());
    // A recorded file is part of an earlier backup. Any other would be taken up by the next run.
    if (!recorded.containsKey(file.inBackup())) {
      Deletions.discard(resources.store(), List.of(file.inBackup()));
      sizes.remove(file.inBackup());
      copied.remove(file.inBackup());
    }
    return finding;
  }

  /** Copying waits on the stores rather than on the processors. */
  private Options withEnoughThreads() {
    long threads =
        Math.max(resources.store().parallelism(), Runtime.getRuntime().availableProcessors());
    return options.with(
        CommonOptions.NUM_THREADS, options.get(CommonOptions.NUM_THREADS).orElse(threads));
  }
}

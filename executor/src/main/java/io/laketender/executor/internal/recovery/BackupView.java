package io.laketender.executor.internal.recovery;

import io.laketender.core.storage.ForwardingStore;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.table.Recovery;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Lets the check of a file read copies in a backup in place of the files that it names. */
final class BackupView extends ForwardingStore {
  private final UnaryOperator<Location> place;

  /** Reads the {@code chosen} files from where the backup of {@code copy} has them. */
  BackupView(ObjectStore store, Recovery.Copy copy, Predicate<Location> chosen) {
    super(store);
    this.place = file -> chosen.test(file) ? placeOf(copy, file).orElse(file) : file;
  }

  /** What a file refers to, as to the sidecars of its blobs, lies beside it in the backup too. */
  static Optional<Location> placeOf(Recovery.Copy copy, Location file) {
    Location folder = copy.source().parent();
    return file.isWithin(folder) && !file.equals(folder)
        ? Optional.of(copy.inBackup().parent().resolve(file.relativeTo(folder)))
        : Optional.empty();
  }

  @Override
  public Optional<ObjectInfo> stat(Location location) {
    return super.stat(place.apply(location))
        .map(found -> new ObjectInfo(location, found.size(), found.modified()));
  }

  @Override
  public void read(Location location, long position, ByteBuffer target) {
    super.read(place.apply(location), position, target);
  }

  @Override
  public byte[] readAll(Location location) {
    return super.readAll(place.apply(location));
  }
}

package io.laketender.core.table;

import io.laketender.core.storage.Location;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;

/** One consistent state of a history, ready to be copied. */
public interface BackupPlan extends AutoCloseable {
  /** Tells this history from all others, copies of it included. It shows no credential. */
  String source();

  /** The folders that the history keeps files in, which a backup must stay clear of. */
  Set<Location> sourceFolders();

  /** The latest version of this state. */
  long version();

  /** The latest version that the destination holds already, if it can be read. */
  OptionalLong backedUpVersion();

  /** Throws if the destination has other versions under the numbers that this history uses. */
  default void requireSameHistory() {}

  /** Every file that the copy needs, besides its metadata. */
  List<Recovery.Copy> files();

  /** What opens the copy, as a target. */
  String target();

  /** What the user should know, such as what is left out. */
  List<String> warnings();

  /**
   * Writes the metadata, once all files are there. If it stops at any point, what the destination
   * held before can still be read, and so can whatever it has added.
   */
  void publish();

  @Override
  default void close() {}
}

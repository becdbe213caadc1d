package io.laketender.core.storage;

import java.util.List;
import java.util.Optional;

/**
 * A place outside a Lance table where its writers claim their versions, which Lance calls an
 * external manifest store. A writer stages its manifest under a name of its own, claims the version
 * here, copies the manifest to its final name, and then points the entry at that. So the table's
 * own storage needs no put-if-absent.
 *
 * <p>Implementations are thread-safe, see every write that has returned, report every failure as a
 * {@link StorageException}, and leave retrying to the caller. <b>If {@link #putIfAbsent} is not
 * atomic, racing commits overwrite each other.</b> {@code CommitStoreContract} in {@code
 * laketender-testkit} tests all of this.
 *
 * @see <a href="https://lance.org/format/table/transaction/#external-manifest-store">External
 *     manifest store</a>
 */
public interface CommitStore extends AutoCloseable {
  /**
   * Where the manifest of one version is.
   *
   * @param manifest in the table's {@code _versions} folder, staged or under its final name
   * @param size of the manifest in bytes, or 0 if its writer recorded none
   */
  record Entry(long version, Location manifest, long size) {}

  /** The entry with the highest version. A branch counts as a table, under its own folder. */
  Optional<Entry> latest(Location table);

  /** All entries from {@code firstVersion} on, oldest first. */
  List<Entry> list(Location table, long firstVersion);

  /**
   * Stores the entry durably unless its version has one. Of any number of racing callers exactly
   * one wins.
   *
   * @return false if there was an entry, which after a retry may be this caller's own
   */
  boolean putIfAbsent(Location table, Entry entry);

  /** Replaces the entry of that version. Does nothing if there is none. */
  void replace(Location table, Entry entry);

  /** Removes the entry of a version, if there is one. */
  void remove(Location table, long version);

  @Override
  default void close() {}
}

package io.laketender.core.table;

import io.laketender.core.option.Option;
import io.laketender.core.option.Options;
import io.laketender.core.option.ValueType;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A {@link ManifestStore} that can erase its deleted rows for good. The executor flushes, rewrites
 * the fragments that hold one, rebuilds the indexes, calls {@link Purge#seal}, expires every
 * version before that, and calls {@link Purge#finish}.
 */
public interface Purgeable {
  /**
   * Set by the executor on a purge's snapshots. The fragments that may hold anything of a deleted
   * row then must be rewritten, with nothing kept of their encoding, and all others are excluded.
   */
  Option<Boolean> ERASING = Option.of("erasing", ValueType.BOOLEAN, "");

  /** Begins a purge. Changes nothing. */
  Purge purge(Options options);

  /** What only the format knows of one purge. */
  interface Purge {
    /** Why nothing may be done, if so. */
    Optional<String> obstacle();

    /** The call's options, with what builds every index anew. */
    Options forIndexes();

    /**
     * The options of a cleanup of the whole history that deletes files as soon as they are unnamed.
     */
    Options forCleanup();

    /**
     * Commits a version that tells nothing of any row, and returns it. A writer that began before
     * the rewrites must find its conflict with them in this version, since theirs are to expire.
     */
    long seal();

    /** Whether a transaction that began before the seal is known to be open still. */
    boolean hasEarlierClients();

    /**
     * Clears what is left in the metadata, once the versions before the seal have expired, and
     * looks for files that should be gone.
     *
     * @param began a file that is newer than this belongs to a running writer
     * @return whatever may still hold a deleted row, each with its remedy
     */
    List<String> finish(Instant began);

    /** Where copies may lie that no run can see. */
    List<String> beyondSight();
  }
}

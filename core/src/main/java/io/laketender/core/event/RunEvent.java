package io.laketender.core.event;

import io.laketender.core.ProgressListener;
import io.laketender.core.report.Failure;
import io.laketender.core.report.WatchReport;
import io.laketender.core.storage.Location;
import java.util.List;
import java.util.OptionalLong;

/**
 * Something that a run has just done. A dry run commits and deletes nothing, so it tells of
 * neither. Later releases may add kinds of events and reasons.
 */
public sealed interface RunEvent {
  Origin origin();

  /**
   * The run and the table that an event belongs to.
   *
   * @param runId shared by the events of one call, or of one poll
   * @param location the dataset's or lake's full location, without credentials
   * @param version for a commit, the version that it made; otherwise the latest that the run has
   *     seen. Empty if there is none, as for a lake's config, which has no versions
   */
  record Origin(String runId, String location, OptionalLong version) {}

  /**
   * A commit has certainly landed. The figures are 0 unless it rewrote rows.
   *
   * @param table as reports name it; the location, if the commit concerns a whole dataset or lake
   */
  record Committed(
      Origin origin,
      String table,
      Committed.Reason reason,
      long fragmentsRemoved,
      long fragmentsAdded,
      long bytesAdded)
      implements RunEvent {
    /** What a commit was for. */
    public enum Reason {
      COMPACTION,
      /** It moved a lake's inlined rows or deletes to files. */
      FLUSH,
      INDEX,
      CONFIG,
      /** It gave up the rows or indexes of damaged files. */
      REPAIR,
      /** It made the contents of an earlier version the latest. */
      RESTORE,
      /** It is the first version that a purge keeps, or has cleared what earlier ones left. */
      PURGE,
      /** It set ids aside for a compaction that a steady writer kept overtaking. */
      RESERVATION
    }
  }

  /**
   * These versions can no longer be read.
   *
   * @param bytes what the versions themselves took, such as their manifests
   */
  record Expired(Origin origin, List<Long> versions, long bytes) implements RunEvent {
    public Expired {
      versions = List.copyOf(versions);
    }
  }

  /**
   * The store has confirmed that an object is gone. Every delete of a run is told of in this way.
   *
   * @param bytes the size of an unreferenced or orphaned file; 0 for any other
   */
  record Deleted(Origin origin, Location object, Deleted.Reason reason, long bytes)
      implements RunEvent {
    /** Why an object was deleted. */
    public enum Reason {
      /**
       * It was part of an expired version itself: its manifest, or a tag that was asked to go too.
       */
      EXPIRED,
      /** Only versions that have expired named it. */
      UNREFERENCED,
      /** No version is known to have named it. */
      ORPHANED,
      /** The run wrote it and has no use for it: output that failed or lost, or a scratch file. */
      DISCARDED
    }
  }

  /**
   * A round of a cleanup's deletes has ended, or was cut short. It sums up the {@link Deleted}
   * events since the last round or expiry.
   */
  record DeletedRound(Origin origin, long objects, long bytes) implements RunEvent {}

  /**
   * A rewrite has lost to another writer, and is not committed.
   *
   * @param reason for people; its wording may change
   */
  record Conflicted(Origin origin, String table, String reason) implements RunEvent {}

  /** A watcher is done with a table for this poll. Any failure of it has been told before. */
  record Polled(Origin origin, WatchReport.Table table) implements RunEvent {}

  /** More rows are rewritten, or more files deleted. */
  record Progressed(Origin origin, ProgressListener.Progress progress) implements RunEvent {}

  /** The work on a table has stopped. The call's report holds the failure too. */
  record Failed(Origin origin, Failure failure) implements RunEvent {}
}

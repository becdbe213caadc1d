package io.laketender.table.lance.index;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.LaketenderException;
import io.laketender.core.event.RunEvent;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.table.CommitOutcome;
import io.laketender.core.table.Environment;
import io.laketender.table.lance.internal.layout.ManifestFile;
import io.laketender.table.lance.internal.layout.StaleVersion;
import io.laketender.table.lance.internal.layout.TableFolder;
import io.laketender.table.lance.internal.layout.TableHead;
import io.laketender.table.lance.internal.layout.VersionWriter;
import io.laketender.table.lance.proto.IndexSegment;
import io.laketender.table.lance.proto.Transaction;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One branch of a table, for reading its indexes and committing changes to them. */
public final class IndexedTable {
  private static final int UNSETTLED_TRIES = 3;

  private final Environment environment;
  private final TableFolder folder;
  private final VersionWriter writer;
  private final Set<Long> committedVersions = new HashSet<>();

  public IndexedTable(Environment environment, TableFolder folder) {
    this.environment = environment;
    this.folder = folder;
    this.writer = new VersionWriter(environment, folder);
  }

  public Environment environment() {
    return environment;
  }

  /** What messages call the table. */
  public String name() {
    return folder.toString();
  }

  /** The indexes of the newest version. */
  public TableIndexes read() {
    return new TableIndexes(environment.store(), TableHead.read(environment.store(), folder));
  }

  /** Throws unless the newest version has an index of each name. */
  public void requireIndexes(List<String> names) {
    Set<String> present = read().byName().keySet();
    for (String name : names) {
      if (!present.contains(name)) {
        throw new InvalidOptionException(
            "%s has no index '%s'; it has %s"
                .formatted(folder, name, present.isEmpty() ? "none" : String.join(", ", present)));
      }
    }
  }

  public Set<Long> committedVersions() {
    return Set.copyOf(committedVersions);
  }

  /**
   * Replaces segments in one commit. An added segment loses the fragments whose indexed values have
   * changed since it was built. An exception means that nothing was committed.
   *
   * @param builtOn the version that the added segments were made from
   */
  public CommitOutcome replace(
      TableIndexes builtOn, List<IndexSegment> removed, List<IndexSegment> added) {
    IndexChange change = new IndexChange(environment.store(), builtOn, removed, added);
    CommitOutcome outcome = commit(change);
    for (int tries = 1;
        tries < UNSETTLED_TRIES && outcome instanceof CommitOutcome.Unknown;
        tries++) {
      try {
        outcome = commit(change);
      } catch (LaketenderException e) {
        // This try committed nothing, which says nothing about the one before.
        outcome = new CommitOutcome.Unknown(e);
      }
    }
    if (outcome instanceof CommitOutcome.Committed committed) {
      committedVersions.add(committed.version());
      environment.monitor().committed(RunEvent.Committed.Reason.INDEX, committed.version());
    }
    return outcome;
  }

  private CommitOutcome commit(IndexChange change) {
    return writer
        .untilSettled(head -> attempt(change, new TableIndexes(environment.store(), head)))
        .orElseThrow(
            () ->
                new LaketenderException(
                    "other writers of " + folder + " always committed first; run again later"));
  }

  private Optional<CommitOutcome> attempt(IndexChange change, TableIndexes latest) {
    TableHead head = latest.head();
    Optional<Long> earlier = versionWith(change, head);
    if (earlier.isPresent()) {
      return Optional.of(outcomeOfWon(earlier.get(), change));
    }
    Optional<String> conflict = change.conflictWith(latest);
    if (conflict.isPresent()) {
      return conflict.map(CommitOutcome.Conflicted::new);
    }
    Transaction.CreateIndex operation = change.rebasedOn(latest);
    VersionWriter.Attempt attempt =
        writer.append(
            head,
            head.manifest().toBuilder(),
            Transaction.newBuilder().setReadVersion(head.version()).setCreateIndex(operation),
            IndexChange.applied(operation, latest.entries()));
    if (attempt instanceof VersionWriter.Unsettled unsettled) {
      change.mayHaveLandedIn(head.version() + 1);
      return Optional.of(new CommitOutcome.Unknown(unsettled.cause()));
    }
    return attempt instanceof VersionWriter.Won won
        ? Optional.of(outcomeOfWon(won.version(), change))
        : Optional.empty();
  }

  private CommitOutcome outcomeOfWon(long version, IndexChange change) {
    // If this cannot be settled, the next try must look at the same version again.
    change.mayHaveLandedIn(version);
    return new StaleVersion(environment.store(), folder, version)
        .outcome(later -> change.showsIn(later.indexSegments()));
  }

  /** The version, if any, that an attempt with an unknown outcome did make. */
  private Optional<Long> versionWith(IndexChange change, TableHead head) {
    for (long version : change.doubtfulVersions().headSet(head.version() + 1)) {
      ObjectInfo file = head.listing().versions().get(version);
      if (file == null) {
        throw new LaketenderException(
            "version %d of %s was cleaned up before it could be read back"
                .formatted(version, folder));
      }
      if (change.isIn(ManifestFile.read(environment.store(), file).indexSegments())) {
        return Optional.of(version);
      }
    }
    return Optional.empty();
  }
}

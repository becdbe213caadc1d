package io.laketender.table.ducklake.internal.commit;

import io.laketender.core.LaketenderException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.option.Options;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.table.CommitOutcome;
import io.laketender.table.ducklake.DuckLakeOptions;
import io.laketender.table.ducklake.internal.catalog.Lake;
import io.laketender.table.ducklake.internal.catalog.LakeTable;
import io.laketender.table.ducklake.internal.catalog.Session;
import io.laketender.table.ducklake.internal.catalog.Settings;
import io.laketender.table.ducklake.internal.catalog.SnapshotRow;
import io.laketender.table.ducklake.internal.catalog.StoredOptions;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import io.laketender.table.ducklake.internal.jdbc.UnknownOutcomeException;
import io.laketender.table.ducklake.internal.job.Job;
import io.laketender.table.ducklake.internal.job.JobKeys;
import io.laketender.table.ducklake.internal.job.Payloads;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Commits results of one table as one snapshot.
 *
 * <p>Conflicts are found by looking at each job's inputs while other commits are kept out, not in
 * the log of changes. That spares the jobs whose files nobody touched, and still works after expiry
 * has erased the log.
 */
public final class Commit {
  private record Finished(RewriteTask task, Job job, Job.Output output) {}

  private final Lake lake;
  private final Options options;
  private final List<Finished> finished;
  private final Origin origin;

  public Commit(Lake lake, List<RewriteResult> results, Options options) {
    this.lake = lake;
    this.options = options;
    finished =
        results.stream()
            .map(
                result ->
                    new Finished(
                        result.task(), Payloads.job(result.task()), Payloads.output(result)))
            .toList();
    Job.Table planned = finished.get(0).job().table();
    origin = new Origin(lake, finished.get(0).task().table(), planned);
    if (finished.stream().anyMatch(result -> !result.job().table().equals(planned))) {
      throw origin.foreign("the results are of different tables");
    }
  }

  /** Throws unless this lake takes a new snapshot with these options. */
  public static void requireAllowed(Lake lake, Settings settings, Options options) {
    if (settings.get(StoredOptions.REQUIRE_COMMIT_MESSAGE).orElse(false)
        && options
            .get(DuckLakeOptions.COMMIT_MESSAGE)
            .filter(message -> !message.isBlank())
            .isEmpty()) {
      throw new LaketenderException(
          lake.name() + " has require_commit_message set; give one with --commit-message");
    }
  }

  /** {@code checkpoint} may give up while other clients keep the catalog busy. */
  public List<CommitOutcome> run(Runnable checkpoint) {
    try {
      return lake.write(options, checkpoint, this::attempt);
    } catch (UnknownOutcomeException e) {
      return Collections.nCopies(finished.size(), new CommitOutcome.Unknown(e));
    }
  }

  private List<CommitOutcome> attempt(Session session) {
    requireAllowed(lake, session.settings(), options);
    Sql sql = session.sql();
    LakeTable table = origin.requireIn(session);
    requireKnownChanges(sql);

    EarlierCommits earlier = new EarlierCommits(sql, table.id());
    NewSnapshot snapshot = new NewSnapshot(session, table, SnapshotRow.latest(sql));
    Map<Job.Output, CommitOutcome> seen = new HashMap<>();
    List<CommitOutcome> outcomes = new ArrayList<>();
    for (Finished result : finished) {
      // The same files twice must not end in a conflict, which would have them removed.
      CommitOutcome outcome =
          result.output().locations().findAny().isPresent()
                  && seen.get(result.output()) instanceof CommitOutcome.Committed first
              ? new CommitOutcome.Committed(first.version(), true)
              : earlier
                  .of(result.job(), result.output())
                  .orElseGet(() -> apply(result, table, snapshot));
      seen.put(result.output(), outcome);
      outcomes.add(outcome);
    }
    snapshot.write(options, lake.now());
    return outcomes;
  }

  private static CommitOutcome apply(Finished result, LakeTable table, NewSnapshot snapshot) {
    Edit edit = Edit.of(result.job(), result.output());
    Optional<String> conflict =
        table.lifetime().isOpen() ? edit.conflict(snapshot) : Optional.of("the table was dropped");
    if (conflict.isPresent()) {
      return new CommitOutcome.Conflicted(conflict.get());
    }
    if (snapshot.settings().isEncrypted()) {
      // The inputs are as they were, so their keys are there.
      JobKeys keys = JobKeys.read(snapshot.sql(), result.job()).orElseThrow();
      snapshot.files().useKeys(keys.ofInputsAnd(result.output()));
    }
    edit.apply(snapshot);
    return new CommitOutcome.Committed(snapshot.id(), false);
  }

  private void requireKnownChanges(Sql sql) {
    long readVersion =
        finished.stream().mapToLong(result -> result.task().readVersion()).min().orElseThrow();
    Optional<String> unknown =
        sql
            .texts(
                "SELECT coalesce(changes_made, '') AS value FROM {snapshot_changes} WHERE"
                    + " snapshot_id > ?",
                readVersion)
            .stream()
            .flatMap(changes -> Change.firstUnknown(changes).stream())
            .findFirst();
    if (unknown.isPresent()) {
      throw new UnsupportedTableException(
          "%s: another client made a change of the unknown kind '%s', so nothing was committed; upgrade Laketender"
              .formatted(lake.name(), unknown.get()));
    }
  }
}

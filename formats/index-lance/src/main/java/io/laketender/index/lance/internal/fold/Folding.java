package io.laketender.index.lance.internal.fold;

import io.laketender.core.LaketenderException;
import io.laketender.core.UnsettledCommitException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.report.IndexReport;
import io.laketender.core.report.IndexReport.Action;
import io.laketender.core.table.CommitOutcome;
import io.laketender.core.table.Environment;
import io.laketender.index.lance.internal.build.IndexBuilder;
import io.laketender.index.lance.internal.segment.IndexSkippedException;
import io.laketender.table.lance.index.IndexedTable;
import io.laketender.table.lance.index.TableIndexes;
import io.laketender.table.lance.proto.IndexSegment;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;

/** Brings the indexes of one table up to date with its rows, each in a commit of its own. */
public final class Folding {
  private final IndexedTable table;
  private final Environment environment;
  private final Options options;
  private final ClassLoader libraries;

  public Folding(IndexedTable table, Options options) {
    this(table, options, Folding.class.getClassLoader());
  }

  /** lance-core is looked for in {@code libraries}. */
  Folding(IndexedTable table, Options options, ClassLoader libraries) {
    this.table = table;
    this.environment = table.environment();
    this.options = options;
    this.libraries = libraries;
  }

  /** What happened to each index. An interrupt cancels. */
  public List<IndexReport.Index> run() {
    List<IndexReport.Index> outcomes = new ArrayList<>();
    TableIndexes indexes = table.read();
    try (Builders builders = new Builders(environment, options, libraries)) {
      builders.expect(indexes);
      for (String name : indexes.byName().keySet()) {
        if (IndexSettings.selects(options, name) && indexes.byName().containsKey(name)) {
          IndexReport.Index outcome =
              update(name, new IndexState(environment.store(), indexes, name), builders);
          outcomes.add(outcome);
          // A build takes long enough for other writers to have moved on.
          boolean wasIdle =
              outcome.action() == Action.UP_TO_DATE || options.isOn(CommonOptions.DRY_RUN);
          indexes = wasIdle ? indexes : table.read();
        }
      }
    }
    return outcomes;
  }

  private IndexReport.Index update(String name, IndexState index, Builders builders) {
    String kind = index.kind().label();
    String reason;
    try {
      IndexPlanner planner = new IndexPlanner(index, builders, options);
      List<SegmentBuild> builds = planner.plan();
      if (!builds.isEmpty()) {
        return firstThatWorks(builds, builders);
      }
      String detail =
          planner.awaitsRows()
              ? "it is trained once there are %d rows"
                  .formatted(PartitionPolicy.FEWEST_TRAINING_ROWS)
              : "";
      return new IndexReport.Index(name, kind, Action.UP_TO_DATE, 0, detail);
    } catch (IndexSkippedException | UnsupportedTableException e) {
      reason = String.valueOf(e.getMessage());
    } catch (IOException e) {
      reason = "it cannot be built in " + environment.temporaryFolder() + ": " + e;
    }
    requireNotCancelled();
    return new IndexReport.Index(name, kind, Action.SKIPPED, index.newRows(), reason);
  }

  /** New rows are still indexed if, say, there is no room to retrain on all of them. */
  private IndexReport.Index firstThatWorks(List<SegmentBuild> builds, Builders builders)
      throws IOException {
    try {
      return carryOut(builds.get(0), builders);
    } catch (IndexSkippedException e) {
      if (builds.size() == 1) {
        throw e;
      }
      IndexReport.Index lesser = firstThatWorks(builds.subList(1, builds.size()), builders);
      return new IndexReport.Index(
          lesser.name(),
          lesser.kind(),
          lesser.action(),
          lesser.rows(),
          "it could not be retrained: " + e.getMessage());
    }
  }

  private IndexReport.Index carryOut(SegmentBuild build, Builders builders) throws IOException {
    IndexBuilder builder = builders.forRequest(build.request());
    if (options.isOn(CommonOptions.DRY_RUN)) {
      return build.outcome();
    }
    try (Upload upload = new Upload(environment.store(), environment.memoryLimit())) {
      IndexSegment segment = build.run(environment, builder, upload);
      requireNotCancelled();
      CommitOutcome outcome = commit(build, segment, upload);
      if (outcome instanceof CommitOutcome.Conflicted conflicted) {
        throw new IndexSkippedException(conflicted.reason() + "; run again");
      }
      upload.keep();
      if (outcome instanceof CommitOutcome.Unknown unknown) {
        throw new UnsettledCommitException(table.name(), unknown.cause());
      }
    }
    return build.outcome();
  }

  private CommitOutcome commit(SegmentBuild build, IndexSegment segment, Upload upload) {
    try {
      return table.replace(build.index().indexes(), build.replaced(), List.of(segment));
    } catch (LaketenderException e) {
      throw e;
    } catch (RuntimeException | Error e) {
      // Such as a cancellation, which may have cut the commit short after it landed.
      upload.keep();
      throw e;
    }
  }

  private static void requireNotCancelled() {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("the index build was cancelled");
    }
  }
}

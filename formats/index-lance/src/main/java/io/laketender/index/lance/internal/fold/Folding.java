package io.laketender.index.lance.internal.fold;

import io.laketender.core.LaketenderException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.report.IndexReport;
import io.laketender.core.report.IndexReport.Action;
import io.laketender.core.table.CommitOutcome;
import io.laketender.core.table.Environment;
import io.laketender.table.lance.LanceOptions;
import io.laketender.table.lance.index.IndexedTable;
import io.laketender.table.lance.index.TableIndexes;
import io.laketender.table.lance.proto.IndexSegment;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CancellationException;

/** Folds or retrains the indexes of one table, each in a commit of its own. */
public final class Folding {
  private final IndexedTable table;
  private final Environment environment;
  private final ClassLoader libraries;
  private final boolean retrain;
  private final boolean dryRun;
  private final Optional<Long> threads;

  public Folding(IndexedTable table, Options options) {
    this(table, options, Folding.class.getClassLoader());
  }

  /** The builder's libraries are looked for in {@code libraries}. */
  Folding(IndexedTable table, Options options, ClassLoader libraries) {
    this.table = table;
    this.environment = table.environment();
    this.libraries = libraries;
    this.retrain = options.isOn(LanceOptions.RETRAIN);
    this.dryRun = options.isOn(CommonOptions.DRY_RUN);
    this.threads = options.get(CommonOptions.NUM_THREADS);
  }

  /** What happened to each index. An interrupt cancels. */
  public List<IndexReport.Index> run() {
    List<IndexReport.Index> outcomes = new ArrayList<>();
    TableIndexes indexes = table.read();
    try (BuilderProcess builder =
        new BuilderProcess(environment.temporaryFolder(), libraries, threads)) {
      for (String name : indexes.byName().keySet()) {
        List<IndexSegment> segments = indexes.byName().get(name);
        if (segments != null) {
          IndexWork work = new IndexWork(environment.store(), indexes, name, segments);
          outcomes.add(outcomeOf(name, work, builder));
          // A build takes long enough for other writers to have moved on.
          indexes = builder.hasStarted() ? table.read() : indexes;
        }
      }
    }
    return outcomes;
  }

  private IndexReport.Index outcomeOf(String name, IndexWork work, BuilderProcess builder) {
    String kind = work.kind().label();
    String reason;
    try {
      Optional<IndexWork.Change> change = work.plan(retrain);
      if (change.isEmpty()) {
        return new IndexReport.Index(name, kind, Action.UP_TO_DATE, 0, "");
      }
      builder.requireInstalled();
      if (!dryRun) {
        apply(change.get(), builder);
      }
      return retrain
          ? new IndexReport.Index(name, kind, Action.RETRAINED, change.get().rows(), "")
          : new IndexReport.Index(
              name, kind, Action.FOLDED, work.newRows(), rebuilding(work, change.get()));
    } catch (Declined | UnsupportedTableException e) {
      reason = String.valueOf(e.getMessage());
    } catch (IOException e) {
      reason = "it cannot be built in " + environment.temporaryFolder() + ": " + e;
    }
    requireNotCancelled();
    return new IndexReport.Index(name, kind, Action.SKIPPED, work.newRows(), reason);
  }

  private void apply(IndexWork.Change change, BuilderProcess builder) throws IOException {
    try (Upload upload =
        new Upload(environment.store(), table.folder(), environment.memoryLimit())) {
      IndexSegment segment = change.build().run(environment, builder, upload);
      requireNotCancelled();
      CommitOutcome outcome = commit(change, segment, upload);
      if (outcome instanceof CommitOutcome.Conflicted conflicted) {
        throw new Declined(conflicted.reason() + "; run again");
      }
      upload.keep();
      if (outcome instanceof CommitOutcome.Unknown unknown) {
        throw unknown.cause();
      }
    }
  }

  private CommitOutcome commit(IndexWork.Change change, IndexSegment segment, Upload upload) {
    try {
      return table.replace(change.build().indexes(), change.replaced(), List.of(segment));
    } catch (LaketenderException e) {
      throw e;
    } catch (RuntimeException | Error e) {
      // Such as a cancellation, which may have cut the commit short after it landed.
      upload.keep();
      throw e;
    }
  }

  private static String rebuilding(IndexWork work, IndexWork.Change change) {
    int segments = change.replaced().size();
    return segments == 0
        ? ""
        : String.format(
            Locale.ROOT,
            "replaces %d segment%s of %,d live rows",
            segments,
            segments == 1 ? "" : "s",
            change.rows() - work.newRows());
  }

  private static void requireNotCancelled() {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("the index build was cancelled");
    }
  }
}

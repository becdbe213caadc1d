package io.laketender.executor.internal.compaction;

import io.laketender.core.LaketenderException;
import io.laketender.core.event.RunEvent;
import io.laketender.core.option.Options;
import io.laketender.core.plan.Fragment;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.storage.Location;
import io.laketender.core.table.CommitOutcome;
import io.laketender.core.table.ManifestStore;
import io.laketender.executor.internal.concurrent.Shield;
import io.laketender.executor.internal.runtime.Failures;
import io.laketender.executor.internal.runtime.Resources;
import java.io.Serial;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;

/** Commits results, and settles an unknown outcome by asking again, which is idempotent. */
record Committer(Resources resources, ManifestStore history, Options options) {
  private static final int TRIES = 5;
  private static final Duration GRACE = Duration.ofSeconds(10);

  /** A cancellation that came before anything was committed. */
  static final class Abandoned extends CancellationException {
    @Serial private static final long serialVersionUID = 1L;

    Abandoned() {
      super("the run was cancelled");
    }
  }

  /**
   * An interrupt waits for the next checkpoint or the end, since a commit cut short has an unknown
   * outcome. One that takes more than ten seconds longer is cut short all the same, and its files
   * are kept.
   *
   * @return one outcome for each result
   * @throws LaketenderException if it is certain that this call committed nothing
   * @throws Abandoned likewise
   */
  List<CommitOutcome> commit(List<RewriteResult> results) {
    AtomicBoolean interrupted = new AtomicBoolean();
    Runnable checkpoint =
        () -> {
          resources.events().stillWorking();
          if (interrupted.get()) {
            throw new Abandoned();
          }
        };
    return Shield.run(
        "laketender-commit",
        GRACE,
        interrupted,
        resources.events().carry(() -> commitAndSettle(results, checkpoint)));
  }

  private List<CommitOutcome> commitAndSettle(List<RewriteResult> results, Runnable checkpoint) {
    requireFiles(results);
    List<CommitOutcome> outcomes = new ArrayList<>(ask(results, checkpoint));
    for (int tries = 1; tries < TRIES; tries++) {
      List<Integer> open =
          IntStream.range(0, outcomes.size())
              .filter(index -> outcomes.get(index) instanceof CommitOutcome.Unknown)
              .boxed()
              .toList();
      if (open.isEmpty()) {
        break;
      }
      resources.backoff().pause(tries);
      Iterator<CommitOutcome> answers =
          askAgain(open.stream().map(results::get).toList()).iterator();
      open.forEach(index -> outcomes.set(index, answers.next()));
    }
    announce(results, outcomes);
    return outcomes;
  }

  /** Tells of each conflict, and of each version that this call added. */
  private void announce(List<RewriteResult> results, List<CommitOutcome> outcomes) {
    Map<Long, List<RewriteResult>> byVersion = new TreeMap<>();
    for (int index = 0; index < results.size(); index++) {
      if (outcomes.get(index) instanceof CommitOutcome.Committed commit && !commit.earlier()) {
        byVersion
            .computeIfAbsent(commit.version(), unused -> new ArrayList<>())
            .add(results.get(index));
      } else if (outcomes.get(index) instanceof CommitOutcome.Conflicted lost) {
        String table = results.get(index).task().table();
        resources.events().emit(origin -> new RunEvent.Conflicted(origin, table, lost.reason()));
      }
    }
    byVersion.forEach(
        (version, landed) ->
            resources
                .events()
                .committed(OptionalLong.of(version), origin -> describe(origin, landed)));
  }

  private static RunEvent describe(RunEvent.Origin origin, List<RewriteResult> landed) {
    List<Fragment> removed =
        landed.stream().flatMap(result -> result.task().sources().stream()).toList();
    List<RewriteResult.NewFragment> added =
        landed.stream().flatMap(result -> result.fragments().stream()).toList();
    boolean inlined = landed.get(0).task().flushes();
    return new RunEvent.Committed(
        origin,
        landed.get(0).task().table(),
        inlined ? RunEvent.Committed.Reason.FLUSH : RunEvent.Committed.Reason.COMPACTION,
        removed.size(),
        added.size(),
        added.stream().mapToLong(RewriteResult.NewFragment::bytes).sum());
  }

  /** A cleanup that spares no unknown file may have taken them since they were checked. */
  private void requireFiles(List<RewriteResult> results) {
    List<Runnable> looks =
        results.stream()
            .flatMap(result -> result.fragments().stream())
            .flatMap(fragment -> fragment.files().stream())
            .<Runnable>map(file -> () -> requireFile(file))
            .toList();
    resources.io().run(looks, resources.store().parallelism());
  }

  private void requireFile(Location file) {
    if (resources.store().stat(file).isEmpty()) {
      throw new LaketenderException(
          file + " was deleted before it could be committed; compact again");
    }
  }

  private List<CommitOutcome> askAgain(List<RewriteResult> results) {
    try {
      // A cleanup may have expired the version in doubt, and then taken its files.
      requireFiles(results);
      return ask(results, () -> {}).stream().map(Committer::asOurOwn).toList();
    } catch (LaketenderException e) {
      // This call committed nothing, which says nothing about the one before.
      return Collections.nCopies(results.size(), new CommitOutcome.Unknown(e));
    }
  }

  private List<CommitOutcome> ask(List<RewriteResult> results, Runnable checkpoint) {
    try {
      List<CommitOutcome> outcomes = history.commit(results, options, checkpoint);
      if (outcomes.size() != results.size()) {
        throw new IllegalStateException(
            outcomes.size() + " outcomes for " + results.size() + " results");
      }
      return outcomes;
    } catch (LaketenderException | Abandoned e) {
      throw e;
    } catch (RuntimeException | OutOfMemoryError bug) {
      // An adapter that breaks may have broken after its commit landed.
      return Collections.nCopies(
          results.size(), new CommitOutcome.Unknown(Failures.explain(history.name(), bug)));
    }
  }

  private static CommitOutcome asOurOwn(CommitOutcome outcome) {
    return outcome instanceof CommitOutcome.Committed committed
        ? new CommitOutcome.Committed(committed.version(), false, committed.warnings())
        : outcome;
  }
}

package io.laketender.executor;

import static io.laketender.core.option.CommonOptions.COMMIT_BATCH_BYTES;
import static io.laketender.core.option.CommonOptions.DELETE_UNVERIFIED;
import static io.laketender.core.option.CommonOptions.OLDER_THAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.LaketenderException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.option.Options;
import io.laketender.core.report.BlockedWork;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.report.OptimizationReport;
import io.laketender.core.report.Skip;
import io.laketender.core.table.CommitOutcome;
import io.laketender.executor.fake.FakeLake;
import io.laketender.executor.fake.FakeTable;
import io.laketender.executor.internal.concurrent.Interrupts;
import io.laketender.testkit.Operation;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CommitTest {
  private static final Options DEFAULTS = Options.none();
  private static final LaketenderException NO_REPLY = new LaketenderException("no reply");

  @RegisterExtension final FakeLake lake = new FakeLake();
  private final FakeTable table = lake.table("events").append("ab", "cd", "ef", "gh", "ij", "kl");
  private final AtomicInteger commits = new AtomicInteger();

  @Test
  void dropsOnlyTheTaskThatConflictsAndPlansAgain() {
    beforeFirstCommit(() -> table.drop(3));

    CompactionReport report = lake.open().compact(DEFAULTS.with(FakeTable.TARGET_ROWS, 6L));

    assertThat(table.read()).containsExactly("abcdef", "ijkl");
    assertThat(table.files.rewrites).hasValue(3);
    assertThat(report.failures()).isEmpty();
    assertThat(report.tables().get(0).rewrites()).hasSize(2);
    assertThat(table.storedFiles()).isEqualTo(table.reachedFiles());
  }

  @Test
  void spendsABudgetOnlyOnceAcrossPlans() {
    beforeFirstCommit(() -> table.drop(3));
    table.append("mn", "op", "qr");

    CompactionReport report = lake.open().compact(DEFAULTS.with(FakeTable.MAX_FRAGMENTS, 4L));

    assertThat(report.tables().get(0).rewrites())
        .flatMap(CompactionReport.Rewrite::sources)
        .hasSize(4);
  }

  @Test
  void givesUpAfterFourLostPlansAndLeavesNoOutput() {
    table.aroundCommit =
        commit -> Collections.nCopies(3, new CommitOutcome.Conflicted("rows were deleted"));

    CompactionReport report = lake.open().compact(DEFAULTS);

    assertThat(table.files.rewrites).hasValue(12);
    assertThat(report.failures()).isEmpty();
    assertThat(report.tables().get(0).skips())
        .containsExactly(
            new Skip(
                "lost to another writer: rows were deleted",
                List.of(0L, 1L, 2L, 3L, 4L, 5L),
                true));
    assertThat(table.storedFiles()).isEqualTo(table.reachedFiles());
  }

  @Test
  void mergesAroundAFragmentThatAnotherWriterKeepsChanging() {
    table.hotFragments = Set.of(2L);

    CompactionReport report = lake.open().compact(DEFAULTS.with(FakeTable.TARGET_ROWS, 100L));

    assertThat(table.read()).containsExactly("ef", "abcd", "ghijkl");
    assertThat(report.tables().get(0).skips())
        .containsExactly(
            new Skip("another writer changed them during this run", List.of(2L), true));
    assertThat(report.blocked()).extracting(BlockedWork::table).containsExactly("events");
    assertThat(table.storedFiles()).isEqualTo(table.reachedFiles());
  }

  @Test
  void mergesAroundAWriterThatKeepsReplacingTheLastFragment() {
    table.aroundCommit =
        commit -> {
          table.drop(
              table.snapshot("events", DEFAULTS).fragments().stream()
                  .reduce((a, b) -> b)
                  .orElseThrow()
                  .id());
          table.append("z");
          return commit.get();
        };

    CompactionReport report = lake.open().compact(DEFAULTS.with(FakeTable.TARGET_ROWS, 100L));

    assertThat(table.read()).containsExactly("z", "abcdefghij");
    assertThat(report.blocked()).isEmpty();
  }

  @Test
  void keepsOutputAndDeletesNothingWhenTheHeapRunsOutInACommit() {
    table.aroundCommit =
        commit -> {
          throw new OutOfMemoryError("after " + commit.get().size() + " results");
        };

    OptimizationReport report =
        lake.open().optimize(DEFAULTS.withText(OLDER_THAN, "0").with(DELETE_UNVERIFIED, true));

    assertThat(report.failures().get(0).cause())
        .hasMessageContaining("cannot tell whether a commit landed");
    assertThat(report.compaction().fragmentsAdded()).isZero();
    assertThat(lake.calls.calls(Operation.DELETE)).isZero();
  }

  @Test
  void neverCommitsAgainFilesThatWentWhileTheOutcomeWasUnknown() {
    table.aroundCommit =
        commit -> {
          if (commits.getAndIncrement() > 0) {
            return commit.get();
          }
          table.storedFiles().stream()
              .filter(file -> !table.reachedFiles().contains(file))
              .forEach(file -> lake.disk.delete(List.of(file)));
          return Collections.nCopies(3, new CommitOutcome.Unknown(NO_REPLY));
        };

    CompactionReport report = lake.open().compact(DEFAULTS);

    assertThat(report.failures()).hasSize(1);
    assertThat(table.read()).containsExactly("ab", "cd", "ef", "gh", "ij", "kl");
  }

  @Test
  void neverCountsACommitThatItCannotReadBack() {
    table.aroundCommit = commit -> unanswered(commit.get());

    CompactionReport report = lake.open().compact(DEFAULTS);

    assertThat(report.fragmentsAdded()).isZero();
    assertThat(report.failures().get(0).cause()).hasMessageContaining("cannot tell whether");
    assertThat(table.read()).containsExactly("abcd", "efgh", "ijkl");
  }

  @Test
  void failsIfLostOutputCannotBeRemoved() {
    beforeFirstCommit(() -> table.drop(3));
    lake.faults.on(Operation.DELETE).fail();

    CompactionReport report = lake.open().compact(DEFAULTS);

    assertThat(report.tables().get(0).rewrites()).hasSize(2);
    assertThat(report.failures().get(0).cause())
        .hasMessageStartingWith("could not delete 1 unused file");
  }

  @Test
  void reportsSuccessWhenOnlyTheReplyWasLost() {
    table.aroundCommit =
        commit -> commits.getAndIncrement() == 0 ? unanswered(commit.get()) : commit.get();

    CompactionReport report = lake.open().compact(DEFAULTS);

    assertThat(report.failures()).isEmpty();
    assertThat(report.tables().get(0).rewrites()).hasSize(3);
    assertThat(table.read()).containsExactly("abcd", "efgh", "ijkl");
  }

  @Test
  void deletesNothingWhileAnOutcomeIsUnknown() {
    table.aroundCommit =
        commit -> {
          if (commits.getAndIncrement() > 0) {
            throw new LaketenderException("the store is down");
          }
          return unanswered(commit.get());
        };

    OptimizationReport report =
        lake.open().optimize(DEFAULTS.withText(OLDER_THAN, "0").with(DELETE_UNVERIFIED, true));

    assertThat(report.compaction().failures().get(0).cause())
        .hasMessageContaining("cannot tell whether a commit landed (the store is down)");
    assertThat(lake.calls.calls(Operation.DELETE)).isZero();
    assertThat(table.read()).containsExactly("abcd", "efgh", "ijkl");
  }

  @Test
  void keepsOutputWhenAnAdapterBreaksAfterItsCommitLanded() {
    table.aroundCommit =
        commit -> {
          List<CommitOutcome> outcomes = commit.get();
          throw new IllegalStateException("a bug after " + outcomes.size() + " results");
        };

    CompactionReport report = lake.open().compact(DEFAULTS);

    assertThat(report.failures().get(0).cause())
        .hasMessageContaining("cannot tell whether a commit landed");
    assertThat(table.read()).containsExactly("abcd", "efgh", "ijkl");
  }

  @Test
  void removesOutputWhenACommitIsRefusedForCertain() {
    table.aroundCommit =
        commit -> {
          throw new UnsupportedTableException("a new flag appeared");
        };

    CompactionReport report = lake.open().compact(DEFAULTS);

    assertThat(report.failures().get(0).cause()).hasMessage("a new flag appeared");
    assertThat(table.storedFiles()).hasSize(6);
  }

  @Test
  void finishesACommitThatAnInterruptOvertakesAndThenStops() {
    Thread caller = Thread.currentThread();
    beforeFirstCommit(
        () -> {
          caller.interrupt();
          Interrupts.throwIfInterrupted();
        });

    assertThatThrownBy(() -> lake.open().compact(DEFAULTS.with(COMMIT_BATCH_BYTES, 4L)))
        .isInstanceOf(CancellationException.class)
        .hasMessage("the run was cancelled");

    assertThat(table.read()).containsExactly("ef", "gh", "ij", "kl", "abcd");
    assertThat(table.storedFiles()).isEqualTo(table.reachedFiles());
  }

  private void beforeFirstCommit(Runnable rival) {
    table.aroundCommit =
        commit -> {
          if (commits.getAndIncrement() == 0) {
            rival.run();
          }
          return commit.get();
        };
  }

  private static List<CommitOutcome> unanswered(List<CommitOutcome> outcomes) {
    return Collections.nCopies(outcomes.size(), new CommitOutcome.Unknown(NO_REPLY));
  }
}

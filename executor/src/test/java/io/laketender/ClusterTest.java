package io.laketender;

import static io.laketender.core.option.CommonOptions.CHECK_ROWS;
import static io.laketender.core.option.CommonOptions.COMMIT_BATCH_BYTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.Cluster;
import io.laketender.core.LaketenderException;
import io.laketender.core.option.Options;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.storage.Location;
import io.laketender.core.table.CommitOutcome;
import io.laketender.executor.fake.FakeLake;
import io.laketender.executor.fake.FakeTable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Compaction on a cluster whose attempts each test decides. */
class ClusterTest {
  private static final Options BATCHES_OF_ONE = Options.none().with(COMMIT_BATCH_BYTES, 1L);

  @RegisterExtension final FakeLake lake = new FakeLake();
  private final FakeTable table = lake.table("events").append("ab", "cd", "ef", "gh", "ij", "kl");
  private BiFunction<List<byte[]>, Integer, byte[]> answering =
      (assignments, index) -> attempt(assignments.get(index));
  private Consumer<List<byte[]>> whileStopping = assignments -> {};

  @Test
  void commitsEachBatchBeforeTheNextIsAnswered() {
    List<Integer> versionsSeen = new ArrayList<>();
    answering =
        (assignments, index) -> {
          versionsSeen.add(table.versions().size());
          return attempt(assignments.get(index));
        };

    assertThat(compact(BATCHES_OF_ONE).failures()).isEmpty();

    assertThat(versionsSeen).containsExactly(6, 7, 8);
    assertOnlyFilesOf("abcd", "efgh", "ijkl");
  }

  @Test
  void removesSurplusAttemptsAtTheRateOfAllDeletes() {
    lake.deletesPerSecond = 1;
    answering =
        (assignments, index) -> {
          attempt(assignments.get(index));
          return attempt(assignments.get(index));
        };
    whileStopping = assignments -> assignments.forEach(this::attempt);

    assertThat(compact(Options.none()).failures()).isEmpty();

    assertThat(table.files.rewrites).hasValue(9);
    assertOnlyFilesOf("abcd", "efgh", "ijkl");
    assertThat(lake.ticker.elapsed()).isGreaterThanOrEqualTo(Duration.ofSeconds(5));
  }

  @Test
  void leavesTheUncommittedFilesOfAnotherJobAlone() {
    Location other = table.root.resolve("rewritten-0-0123456789abcdef-01234567");
    lake.disk.put(other, new byte[1]);

    assertThat(compact(Options.none()).failures()).isEmpty();

    assertThat(table.storedFiles()).contains(other);
  }

  @Test
  void aWorkerComparesTheRowsAndWhatWasCommittedBeforeStays() {
    table.files.distortion = rows -> rows.equals("efgh") ? "hgfe" : rows;

    CompactionReport report = compact(BATCHES_OF_ONE.with(CHECK_ROWS, true));

    assertThat(report.failures().get(0).cause()).hasMessageContaining("other rows");
    assertOnlyFilesOf("ef", "gh", "ij", "kl", "abcd");
  }

  @Test
  void refusesAnAnswerWhoseFilesItCannotSee() {
    answering =
        (assignments, index) -> {
          byte[] answer = attempt(assignments.get(index));
          lake.disk.delete(PlanFiles.readResult("answer", answer).fragments().get(0).files());
          return answer;
        };

    assertThat(compact(Options.none()).failures().get(0).cause())
        .hasMessageContaining("is missing");
    assertOnlyFilesOf("ab", "cd", "ef", "gh", "ij", "kl");
  }

  @Test
  void refusesAnAnswerToAnotherAssignment() {
    answering = (assignments, index) -> attempt(assignments.get(0));

    assertThat(compact(Options.none()).failures().get(0).cause())
        .hasMessageContaining("another task");
    assertOnlyFilesOf("ab", "cd", "ef", "gh", "ij", "kl");
  }

  @Test
  void plansAgainAfterAConflict() {
    table.aroundCommit =
        commit -> {
          table.drop(0);
          return commit.get();
        };

    assertThat(compact(Options.none()).failures()).isEmpty();

    assertThat(String.join("", table.read()).toCharArray())
        .containsExactlyInAnyOrder("cdefghijkl".toCharArray());
    assertThat(table.storedFiles()).isEqualTo(table.reachedFiles());
  }

  @Test
  void keepsTheFilesOfACommitWhoseOutcomeIsUnknown() {
    table.aroundCommit =
        commit ->
            commit.get().stream()
                .<CommitOutcome>map(
                    landed -> new CommitOutcome.Unknown(new LaketenderException("no reply")))
                .toList();

    assertThat(compact(Options.none()).failures()).hasSize(1);

    assertOnlyFilesOf("abcd", "efgh", "ijkl");
  }

  @Test
  void aCancelledRunRemovesWhatItDidNotCommit() {
    answering =
        (assignments, index) -> {
          byte[] answer = attempt(assignments.get(index));
          if (index == 1) {
            Thread.currentThread().interrupt();
          }
          return answer;
        };

    assertThatThrownBy(() -> compact(BATCHES_OF_ONE)).isInstanceOf(CancellationException.class);

    assertThat(Thread.interrupted()).isTrue();
    assertOnlyFilesOf("ef", "gh", "ij", "kl", "abcd");
  }

  private CompactionReport compact(Options options) {
    lake.cluster = Optional.of(work -> new ScriptedJob(work.assignments()));
    return lake.open().compact(options);
  }

  private byte[] attempt(byte[] assignment) {
    return new Laketender(lake.engine()).runClusterTask(assignment, Options.none());
  }

  private void assertOnlyFilesOf(String... fragments) {
    assertThat(table.read()).containsExactly(fragments);
    assertThat(table.storedFiles()).isEqualTo(table.reachedFiles());
  }

  private final class ScriptedJob implements Cluster.Job {
    private final List<byte[]> assignments;

    ScriptedJob(List<byte[]> assignments) {
      this.assignments = assignments;
    }

    @Override
    public byte[] await(int index) {
      return answering.apply(assignments, index);
    }

    @Override
    public void close() {
      whileStopping.accept(assignments);
    }
  }
}

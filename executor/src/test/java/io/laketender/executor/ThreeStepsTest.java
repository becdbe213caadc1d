package io.laketender.executor;

import static io.laketender.core.option.CommonOptions.DELETE_UNVERIFIED;
import static io.laketender.core.option.CommonOptions.DRY_RUN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.PlanFiles;
import io.laketender.core.InvalidOptionException;
import io.laketender.core.option.Options;
import io.laketender.core.plan.Payload;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.report.Skip;
import io.laketender.core.storage.Location;
import io.laketender.executor.fake.FakeLake;
import io.laketender.executor.fake.FakeTable;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ThreeStepsTest {
  private static final Options DEFAULTS = Options.none();

  @RegisterExtension final FakeLake lake = new FakeLake();
  private final FakeTable table = lake.table("events").append("ab", "cd", "ef", "gh", "ij", "kl");
  private final List<RewriteTask> tasks =
      PlanFiles.readTasks("plan", PlanFiles.toBytes(lake.open().plan(DEFAULTS).tasks()));

  @Test
  void planningChangesNothing() {
    assertThat(tasks).hasSize(3);
    assertThat(lake.calls.changes()).isZero();
  }

  @Test
  void commitsAnySubsetInAnyOrder() {
    List<RewriteResult> results = tasks.stream().map(this::execute).toList();

    commit(results.get(2), results.get(0));
    assertThat(table.read()).containsExactly("ef", "gh", "abcd", "ijkl");

    commit(results.get(1));
    assertThat(table.read()).containsExactly("abcd", "ijkl", "efgh");
  }

  @Test
  void reportsARepeatedResultAsAlreadyCommittedHoweverOldItIs() {
    RewriteResult result = execute(tasks.get(0));
    commit(result, result);
    lake.clock.advance(Duration.ofDays(30));

    CompactionReport.Table again = commit(result).tables().get(0);

    assertThat(again.rewrites()).isEmpty();
    assertThat(again.skips())
        .containsExactly(new Skip("already committed in version 7", List.of(0L, 1L)));
    assertThat(table.versions()).hasSize(7);
  }

  @Test
  void commitsOneOfTwoRunsOfATaskAndLeavesTheOtherToALaterCleanup() {
    CompactionReport report = commit(execute(tasks.get(0)), execute(tasks.get(0)));

    assertThat(table.read()).containsExactly("ef", "gh", "ij", "kl", "abcd");
    assertThat(report.tables().get(0).rewrites()).hasSize(1);
    assertThat(table.storedFiles()).hasSize(table.reachedFiles().size() + 1);

    lake.clock.advance(Duration.ofDays(8));
    lake.open().cleanup(DEFAULTS);
    assertThat(table.storedFiles()).isEqualTo(table.reachedFiles());
  }

  @Test
  void refusesAResultWhoseFilesWereCleaned() {
    RewriteResult result = execute(tasks.get(0));
    lake.open().cleanup(DEFAULTS.with(DELETE_UNVERIFIED, true));

    assertThat(commit(result).failures().get(0).cause())
        .hasMessageContaining("rewritten-1 is missing");
    assertThat(table.versions()).hasSize(6);
  }

  @Test
  void refusesAResultOnlyOnceACleanupMightDeleteIt() {
    RewriteResult first = execute(tasks.get(0));
    RewriteResult second = execute(tasks.get(1));

    lake.clock.advance(Duration.ofDays(6));
    assertThat(commit(first).failures()).isEmpty();

    lake.clock.advance(Duration.ofDays(2));
    assertThat(commit(second).failures().get(0).cause())
        .hasMessageContaining("old enough for a cleanup to delete it");
  }

  @Test
  void refusesAResultWhoseFileWasDamagedSince() {
    RewriteResult result = execute(tasks.get(0));
    lake.disk.put(table.root.resolve("rewritten-1"), new byte[1]);

    assertThat(commit(result).failures().get(0).cause())
        .hasMessageContaining("rewritten-1 is damaged");
    assertThat(table.versions()).hasSize(6);
  }

  @Test
  void neverDeletesAFileOutsideTheTableOnAResultsWord() {
    Location foreign = Location.parse("mem://bucket/elsewhere/file");
    lake.disk.put(foreign, new byte[4]);
    table.drop(0);

    CompactionReport report =
        commit(
            new RewriteResult(
                tasks.get(0),
                List.of(new RewriteResult.NewFragment(4, 4, List.of(foreign))),
                new Payload(new byte[0])));

    assertThat(report.tables().get(0).skips().get(0).reason()).startsWith("lost to another writer");
    assertThat(lake.disk.stat(foreign)).isPresent();
  }

  @Test
  void findsATasksTableInAFolderAndRefusesAnUnknownOne() {
    lake.table("other").append("a");
    RewriteTask stranger =
        new RewriteTask("stranger", 1, tasks.get(0).sources(), tasks.get(0).payload());

    assertThat(commit(execute(tasks.get(0))).tables())
        .extracting(CompactionReport.Table::name)
        .containsExactly("events");
    assertThatThrownBy(() -> execute(stranger))
        .isInstanceOf(InvalidOptionException.class)
        .hasMessageContaining("no table 'stranger'");
  }

  @Test
  void removesWhatAFailedTaskWrote() {
    table.files.distortion = rows -> rows + "x";

    assertThatThrownBy(() -> execute(tasks.get(0))).hasMessageContaining("has 5 rows instead of 4");
    assertThat(table.storedFiles()).isEqualTo(table.reachedFiles());
  }

  @Test
  void refusesADryRunOfTheLaterSteps() {
    assertThatThrownBy(() -> lake.open().execute(tasks.get(0), DEFAULTS.with(DRY_RUN, true)))
        .isInstanceOf(InvalidOptionException.class)
        .hasMessageStartingWith("dry_run does not apply");
  }

  private RewriteResult execute(RewriteTask task) {
    return PlanFiles.readResult("result", PlanFiles.toBytes(lake.open().execute(task, DEFAULTS)));
  }

  private CompactionReport commit(RewriteResult... results) {
    return lake.open().commit(List.of(results), DEFAULTS);
  }
}

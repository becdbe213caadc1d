package io.laketender.cli;

import static io.laketender.cli.Run.laketender;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceJudge;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code plan}, {@code execute} and {@code commit}, with nothing between them but files. */
class ThreeStepsTest {
  @TempDir Path folder;
  private Path table;
  private Path plan;
  private LanceJudge lance;
  private List<List<Object>> rows;

  @BeforeEach
  void planThreeTasks() {
    table = folder.resolve("t.lance");
    plan = folder.resolve("plan");
    lance = LanceJudge.of(table).write(Batches.sample(0, 60), write -> write.maxRowsPerFile(10));
    rows = lance.scan();
    Run run = laketender("plan", table, "-o", plan, "--target-rows-per-fragment", 20, "--json");
    assertThat(run.succeeds().json().get("task_files")).hasSize(3);
  }

  @Test
  void wholeFoldersKeepTheOrderOfRows() {
    laketender("execute", table, plan, "--check-rows").succeeds();
    assertThat(lance.version()).isEqualTo(1);

    laketender("commit", table, plan).succeeds();

    assertThat(lance.fragmentRows()).containsExactly(20, 20, 20);
    assertThat(lance.scanAndTake()).isEqualTo(rows);
  }

  @Test
  void anySubsetCommitsAndRepeatingItIsHarmless() {
    laketender("execute", table, plan.resolve("000002.task")).succeeds();
    laketender("commit", table, plan.resolve("000002.result")).succeeds();
    long version = lance.version();

    assertThat(laketender("commit", table, plan).succeeds().out()).contains("already");

    assertThat(lance.version()).isEqualTo(version);
    assertThat(lance.fragmentRows()).containsExactly(10, 10, 10, 10, 20);
    assertThat(lance.scan()).containsExactlyInAnyOrderElementsOf(rows);
  }

  @Test
  void aDamagedTaskFileIsNamedAndTheOthersAreExecuted() throws IOException {
    Path damaged = Files.writeString(plan.resolve("000001.task"), "garbage");

    laketender("execute", table, plan).failsWith(1, damaged.toString());

    assertThat(plan.resolve("000003.result")).exists();
  }

  @Test
  void stepsOutOfOrderAreRefused() {
    laketender("commit", table, plan).failsWith(1, "no .result file");
    laketender("commit", table, plan.resolve("000001.task")).failsWith(1, "000001.task");
    laketender("plan", table, "-o", plan).failsWith(1, "earlier plan");
  }
}

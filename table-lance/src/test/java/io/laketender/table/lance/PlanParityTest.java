package io.laketender.table.lance;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.testsupport.lance.LanceJudge;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterTry;
import net.jqwik.api.lifecycle.BeforeTry;
import org.assertj.core.util.Files;
import org.lance.compaction.Compaction;
import org.lance.compaction.CompactionOptions;

/** Our plan is Lance's, apart from the differences that the manual lists. */
class PlanParityTest {
  private Path table;

  @BeforeTry
  void newFolder() {
    table = Files.newTemporaryFolder().toPath();
  }

  @AfterTry
  void removeFolder() {
    Files.delete(table.toFile());
  }

  @Provide
  Arbitrary<List<Integer>> fragmentRows() {
    return Arbitraries.of(1, 5, 10, 20, 30, 50, 70).list().ofMinSize(3).ofMaxSize(12);
  }

  @Property(tries = 20, seed = "1", shrinking = ShrinkingMode.OFF)
  void thePlanEqualsLances(@ForAll("fragmentRows") List<Integer> rows, @ForAll Random random) {
    LanceJudge lance =
        Tables.withFragments(table, rows.stream().mapToInt(Integer::intValue).toArray());
    lance.delete("id %% %d = 0 AND id > %d".formatted(2 + random.nextInt(12), random.nextInt(100)));

    for (int target : List.of(10, 30, 50, 100, 1000)) {
      boolean materializes = random.nextInt(4) > 0;
      String threshold = List.of("0", "0.1", "0.2", "0.3", "1").get(random.nextInt(5));
      CompactionOptions options =
          CompactionOptions.builder()
              .withTargetRowsPerFragment(target)
              .withMaterializeDeletions(materializes)
              .withMaterializeDeletionsThreshold(Float.parseFloat(threshold))
              .build();

      assertThat(
              Runs.LOCAL.plan(
                  table,
                  "target_rows_per_fragment=" + target,
                  "materialize_deletions=" + materializes,
                  "materialize_deletions_threshold=" + threshold))
          .isEqualTo(plan(lance, options));
    }
  }

  private static List<List<Long>> plan(LanceJudge lance, CompactionOptions options) {
    return lance.read(
        dataset ->
            Compaction.planCompaction(dataset, options).getCompactionTasks().stream()
                .map(
                    task ->
                        task.getTaskData().getFragments().stream()
                            .map(fragment -> (long) fragment.getId())
                            .toList())
                .toList());
  }
}

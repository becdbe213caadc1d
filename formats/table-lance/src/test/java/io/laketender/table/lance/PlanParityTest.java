package io.laketender.table.lance;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.testsupport.lance.LanceJudge;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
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
  private static final long ABOVE_ANY_FRAGMENT = 4000;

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
      CompactionOptions.Builder theirs =
          CompactionOptions.builder()
              .withTargetRowsPerFragment(target)
              .withMaterializeDeletions(materializes)
              .withMaterializeDeletionsThreshold(Float.parseFloat(threshold));
      List<String> ours = new ArrayList<>(rewriteOptions(theirs, random));
      ours.add("target_rows_per_fragment=" + target);
      ours.add("materialize_deletions=" + materializes);
      ours.add("materialize_deletions_threshold=" + threshold);
      List<List<Long>> whole = plan(lance, theirs.build());
      assertThat(Runs.LOCAL.plan(table, ours.toArray(String[]::new))).isEqualTo(whole);

      int budget = 1 + random.nextInt(rows.size());
      ours.add("max_source_fragments=" + budget);
      assertSameWithinBudget(
          Runs.LOCAL.plan(table, ours.toArray(String[]::new)),
          plan(lance, theirs.withMaxSourceFragments(budget).build()),
          whole,
          budget);
    }
  }

  @Example
  void aFragmentAtTheByteCapIsFullOnlyForUs() {
    LanceJudge lance = Tables.withFragments(table, 50, 50);

    assertThat(plan(lance, CompactionOptions.builder().withMaxBytesPerFile(100).build()))
        .containsExactly(List.of(0L, 1L));
    assertThat(Runs.LOCAL.plan(table, "max_bytes_per_file=100")).isEmpty();
  }

  @Example
  void aForcedCopyOfDeletedRowsFailsOnlyOurPlan() {
    LanceJudge lance = Tables.withFragments(table, 50, 50).delete("id = 3");
    CompactionOptions forced =
        CompactionOptions.builder()
            .withCompactionMode(org.lance.compaction.CompactionMode.FORCE_BINARY_COPY)
            .build();

    assertThat(plan(lance, forced)).containsExactly(List.of(0L, 1L));
    assertThat(
            Runs.LOCAL.compactionFailure(
                table, "compaction_mode=force-binary-copy", "dry_run=true"))
        .contains("fragment 0 has deleted rows");
  }

  /** Gives Lance the options that shape the rewrite and not the plan, and returns ours. */
  private static List<String> rewriteOptions(CompactionOptions.Builder theirs, Random random) {
    int number = 1 + random.nextInt(40);
    org.lance.compaction.CompactionMode mode =
        random.nextBoolean()
            ? org.lance.compaction.CompactionMode.REENCODE
            : org.lance.compaction.CompactionMode.TRY_BINARY_COPY;
    theirs
        .withMaxRowsPerGroup(number)
        .withMaxBytesPerFile(ABOVE_ANY_FRAGMENT + number)
        .withNumThreads(number)
        .withBatchSize(number)
        .withBinaryCopyReadBatchBytes(number)
        .withCompactionMode(mode);
    return List.of(
        "max_rows_per_group=" + number,
        "max_bytes_per_file=" + (ABOVE_ANY_FRAGMENT + number),
        "num_threads=" + number,
        "batch_size=" + number,
        "binary_copy_read_batch_bytes=" + number,
        "compaction_mode=" + mode);
  }

  /** Where the first task is beyond the budget Lance plans nothing, and we take part of a task. */
  private static void assertSameWithinBudget(
      List<List<Long>> ours, List<List<Long>> theirs, List<List<Long>> whole, int budget) {
    if (!theirs.isEmpty() || whole.isEmpty()) {
      assertThat(ours).isEqualTo(theirs);
      return;
    }
    assertThat(ours).hasSizeBetween(budget > 1 ? 1 : 0, 1);
    for (List<Long> part : ours) {
      assertThat(part).hasSizeLessThanOrEqualTo(budget);
      assertThat(whole).anyMatch(task -> Collections.indexOfSubList(task, part) >= 0);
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

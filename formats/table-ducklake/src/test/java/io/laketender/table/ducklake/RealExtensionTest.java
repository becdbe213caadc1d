package io.laketender.table.ducklake;

import static io.laketender.table.ducklake.Tender.options;
import static io.laketender.table.ducklake.Tender.succeeded;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.option.Options;
import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.ExtensionJudge;
import io.laketender.testsupport.ducklake.History;
import io.laketender.testsupport.ducklake.LakeCase;
import io.laketender.testsupport.ducklake.LakeReader;
import io.laketender.testsupport.ducklake.TestLake;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The DuckLake extension itself as the judge, and as the writer before and after each call. */
@EnabledIf(
    value = "io.laketender.testsupport.ducklake.ExtensionJudge#isAvailable",
    disabledReason =
        "the DuckLake extension is not installed; name its file with -Dducklake.extension")
class RealExtensionTest {
  @TempDir Path directory;

  static List<LakeCase> cases() {
    return LakeCase.unencrypted();
  }

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("ducklake.histories", 2));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void readsTheSameHistoryAfterMaintenance(LakeCase lakeCase) {
    try (TestLake lake = lakeCase.load(CatalogKind.DUCKDB, directory);
        ExtensionJudge extension = new ExtensionJudge(lake)) {
      List<String> wrongBefore = extension.wrongShortcuts();
      CaseRunner.run(lakeCase, lake);

      History history = extension.history();

      FixtureCasesTest.assertHistoryKept(lakeCase, history);
      assertThat(history).isEqualTo(LakeReader.history(lake));
      assertThat(extension.wrongShortcuts()).isSubsetOf(wrongBefore);
    }
  }

  @ParameterizedTest
  @MethodSource("cases")
  void writesAfterEachCall(LakeCase lakeCase) {
    try (TestLake lake = lakeCase.load(CatalogKind.DUCKDB, directory);
        ExtensionJudge extension = new ExtensionJudge(lake);
        Tender tender = Tender.later(lake, Duration.ofHours(1))) {
      for (LakeCase.Call call : lakeCase.calls()) {
        assertKeepsHistory(
            extension, call.sql(), () -> CaseRunner.run(call.sql(), tender.lake(), lake));
        assertThat(extension.wrongWrites()).as("after " + call.sql()).isEmpty();
      }
      assertKeepsHistory(
          extension, "a checkpoint of its writes", () -> maintain(tender.lake(), Step.CHECKPOINT));
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void readsItsRandomHistoryAfterEachCall(long seed) {
    Random random = new Random(seed);
    RandomStatements statements = new RandomStatements(random);
    try (TestLake lake = TestLake.onDuckDb(directory);
        ExtensionJudge extension = new ExtensionJudge(lake)) {
      extension.execute(statements.first());
      try (Tender tender = Tender.on(lake)) {
        for (int round = 0; round < 6; round++) {
          extension.execute(statements.next(4));
          Step step = Step.values()[random.nextInt(Step.values().length)];
          assertKeepsHistory(
              extension, step + " after\n" + statements, () -> maintain(tender.lake(), step));
        }
        succeeded(tender.maintenance().verify(options("full")).failures());
      }
    }
  }

  private enum Step {
    FLUSH,
    MERGE,
    REWRITE,
    CHECKPOINT,
    CHECKPOINT_AND_EXPIRE
  }

  private static void maintain(DuckLake lake, Step step) {
    Options eager = options("delete_threshold=0.1", "check_rows");
    succeeded(
        switch (step) {
          case FLUSH -> lake.flushInlinedData(Options.none()).failures();
          case MERGE -> lake.mergeAdjacentFiles(options("check_rows")).failures();
          case REWRITE -> lake.rewriteDataFiles(eager).failures();
          case CHECKPOINT -> lake.checkpoint(options("cleanup_all").over(eager)).failures();
          case CHECKPOINT_AND_EXPIRE ->
              lake.checkpoint(options("retain_versions=3", "cleanup_all").over(eager)).failures();
        });
  }

  private static void assertKeepsHistory(ExtensionJudge extension, String name, Runnable call) {
    History before = extension.history();
    List<String> wrongBefore = extension.wrongShortcuts();

    call.run();

    History after = extension.history();
    assertThat(after.limitedTo(before).rows())
        .as("rows after %s", name)
        .isEqualTo(before.limitedTo(after).rows());
    // An expiry takes rows out of the catalog that the feed is computed from.
    if (after.rows().keySet().containsAll(before.rows().keySet())) {
      assertThat(after.limitedTo(before).changes())
          .as("change feed after %s", name)
          .isEqualTo(before.changes());
    }
    assertThat(FixtureCasesTest.newestValues(after))
        .as("latest rows after %s", name)
        .isEqualTo(FixtureCasesTest.newestValues(before));
    assertThat(extension.wrongShortcuts()).as("shortcuts after %s", name).isSubsetOf(wrongBefore);
  }
}

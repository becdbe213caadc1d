package io.laketender.table.ducklake;

import static io.laketender.table.ducklake.Tender.options;
import static io.laketender.table.ducklake.Tender.succeeded;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.option.Options;
import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.ExtensionClient;
import io.laketender.testsupport.ducklake.ExtensionJudge;
import io.laketender.testsupport.ducklake.History;
import io.laketender.testsupport.ducklake.LakeCase;
import io.laketender.testsupport.ducklake.LakeReader;
import io.laketender.testsupport.ducklake.RowSet;
import io.laketender.testsupport.ducklake.TestLake;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The DuckLake extension itself as the judge, and as the writer before and after each call. */
@EnabledIf(value = RealExtensionTest.AVAILABLE, disabledReason = RealExtensionTest.ABSENT)
class RealExtensionTest {
  static final String AVAILABLE = "io.laketender.testsupport.ducklake.ExtensionClient#isAvailable";
  static final String ABSENT = "DUCKLAKE_EXTENSION does not name the extension's file";

  /** The extension reads SQLite only through a further one. */
  private static final List<CatalogKind> KINDS = List.of(CatalogKind.DUCKDB, CatalogKind.POSTGRES);

  private static final String ALTERED_TABLE =
      """
      CREATE TABLE t (id INT); INSERT INTO t VALUES (1); ALTER TABLE t ADD v INT; INSERT INTO t VALUES (2, 2);
      INSERT INTO t SELECT range, 3 FROM range(10, 30); INSERT INTO t SELECT range, 4 FROM range(30, 50)
      """;

  @TempDir Path directory;

  static Stream<Arguments> cases() {
    return LakeCase.unencrypted().stream()
        .filter(lakeCase -> lakeCase.name().matches(System.getProperty("ducklake.cases", ".*")))
        .flatMap(
            lakeCase ->
                KINDS.stream()
                    .filter(lakeCase::supports)
                    .map(kind -> Arguments.of(lakeCase, kind)));
  }

  static Stream<Arguments> seeds() {
    return LongStream.range(0, Long.getLong("ducklake.histories", 2))
        .boxed()
        .flatMap(seed -> KINDS.stream().map(kind -> Arguments.of(seed, kind)));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void readsTheSameHistoryAfterMaintenance(LakeCase lakeCase, CatalogKind kind) {
    try (TestLake lake = lakeCase.load(kind, directory);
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
  void writesAfterEachCall(LakeCase lakeCase, CatalogKind kind) {
    try (TestLake lake = lakeCase.load(kind, directory);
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
  void readsItsRandomHistoryAfterEachCall(long seed, CatalogKind kind) {
    Random random = new Random(seed);
    RandomStatements statements = new RandomStatements(random);
    try (TestLake lake =
            kind == CatalogKind.DUCKDB
                ? TestLake.onDuckDb(directory)
                : TestLake.onPostgres(directory);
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

  @Test
  void aClientThatStaysAttachedReadsEverySnapshotAndGoesOnWriting() {
    try (TestLake lake = TestLake.onPostgres(directory);
        ExtensionClient client = new ExtensionClient().attach(lake);
        Tender tender = Tender.on(lake)) {
      client.execute(ALTERED_TABLE);
      List<String> queries =
          List.of(
              "FROM t AT (VERSION => 2)",
              "FROM t ORDER BY id",
              "FROM lake.table_changes('t', 3, 6) ORDER BY ALL");
      List<List<String>> before = queries.stream().map(client::lines).toList();

      maintain(tender.lake(), Step.CHECKPOINT);

      assertThat(lake.query("SELECT 1 FROM ducklake_inlined_data_tables")).hasSize(1);
      assertThat(queries.stream().map(client::lines)).isEqualTo(before);
      for (int round = 0; round < 3; round++) {
        client.execute(
            "ALTER TABLE t ADD c%d INT; UPDATE t SET v = 9 WHERE id = 1; FROM t".formatted(round));
        client.execute(
            "ALTER TABLE t DROP c%d; INSERT INTO t VALUES (99, 9); FROM t".formatted(round));
        try (Tender later =
            new Tender(
                lake.target(),
                Tender.builder()
                    .clock(Clock.offset(Clock.systemUTC(), Duration.ofDays(3L * round))))) {
          succeeded(later.lake().checkpoint(options("older_than=0")).failures());
        }
        assertThat(client.lines("SELECT count(*) FROM t WHERE v = 9"))
            .containsExactly(String.valueOf(2 + round));
      }
      assertThat(
              lake.query("SELECT 1 FROM pg_tables WHERE tablename = 'ducklake_inlined_data_1_1'"))
          .isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"FROM t", "FROM other", "INSERT INTO t VALUES (7, 7)"})
  void anOpenTransactionGoesOnAndCommits(String first) {
    try (TestLake lake = TestLake.onPostgres(directory);
        ExtensionClient client = new ExtensionClient().attach(lake);
        Tender tender = Tender.on(lake)) {
      client.execute(ALTERED_TABLE + "; CREATE TABLE other AS SELECT 1 AS id");
      client.execute("BEGIN; " + first);

      succeeded(tender.lake().checkpoint(Options.none()).failures());

      assertThat(lake.query("SELECT 1 FROM ducklake_inlined_data_tables WHERE table_id = 1"))
          .hasSize(1);
      assertThat(client.lines("SELECT id FROM t WHERE id <> 7")).hasSize(42);
      client.execute("INSERT INTO t VALUES (8, 8); COMMIT");
      assertThat(client.lines("FROM t"))
          .hasSize(first.startsWith("INSERT") ? 44 : 43)
          .contains("1|null", "8|8");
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

  /**
   * The extension misdates the first delete file of a merged file, its own too; a flush may mend
   * that.
   */
  private static Map<History.View, RowSet> rightlyDated(Map<History.View, RowSet> feeds) {
    Map<History.View, RowSet> right = new HashMap<>(feeds);
    right
        .entrySet()
        .removeIf(
            feed ->
                feed.getValue().lines().stream()
                    .anyMatch(line -> !line.startsWith(feed.getKey().snapshotId() + "|")));
    return right;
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
      assertThat(after.changes())
          .as("change feed after %s", name)
          .containsAllEntriesOf(rightlyDated(before.changes()));
    }
    assertThat(FixtureCasesTest.newestValues(after))
        .as("latest rows after %s", name)
        .isEqualTo(FixtureCasesTest.newestValues(before));
    assertThat(extension.wrongShortcuts()).as("shortcuts after %s", name).isSubsetOf(wrongBefore);
  }
}

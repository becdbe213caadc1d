package io.laketender.docs;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.Fleet;
import io.laketender.Laketender;
import io.laketender.OptionsJson;
import io.laketender.PlanFiles;
import io.laketender.Watcher;
import io.laketender.core.Maintenance;
import io.laketender.core.event.RunEvent;
import io.laketender.core.event.RunListener;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.policy.Policy;
import io.laketender.core.policy.ScheduleOptions;
import io.laketender.core.report.CompactionPlan;
import io.laketender.table.ducklake.DuckLake;
import io.laketender.table.ducklake.DuckLakeResult;
import io.laketender.table.lance.CompactionMode;
import io.laketender.table.lance.LanceOptions;
import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.LakeCase;
import io.laketender.testsupport.ducklake.TestLake;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceJudge;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the Java that the manual shows. */
class JavaExamplesTest {
  private final Laketender tender = Laketender.builder().build();
  @TempDir Path folder;
  private String location;
  private LanceJudge lance;

  @BeforeEach
  void writeTwelveFragments() {
    location = folder.resolve("events.lance").toString();
    lance =
        LanceJudge.of(Path.of(location))
            .write(Batches.sample(0, 120), write -> write.maxRowsPerFile(10));
  }

  @AfterEach
  void close() {
    tender.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"embedding.md", "lance.md", "ducklake.md"})
  void aPageShowsOnlyCodeThatIsRun(String page) throws IOException {
    String run =
        Files.readString(Path.of("src/test/java/io/laketender/docs/JavaExamplesTest.java"))
            + Files.readString(
                Manual.PROJECT.resolve("examples/embedder/src/main/java/com/example/Nightly.java"));

    assertThat(Markdown.of(Manual.page(page)).blocks("java"))
        .isNotEmpty()
        .allSatisfy(
            block -> assertThat(essence(run)).contains(essence(withoutImports(block.text()))));
  }

  @Test
  void theEmbeddingPageShowsEveryImportThatItNeeds() throws IOException {
    List<Path> sources = new ArrayList<>();
    for (Markdown block : Markdown.of(Manual.page("embedding.md")).blocks("java")) {
      String name = "Example" + sources.size();
      String imports =
          block
              .text()
              .lines()
              .filter(line -> line.startsWith("import "))
              .collect(Collectors.joining());
      String given =
          "io.laketender.Laketender tender; io.laketender.core.Maintenance target; String location,"
              + " keyId, secret;";
      sources.add(
          Files.writeString(
              folder.resolve(name + ".java"),
              "%s class %s { %s void run() { %s } }"
                  .formatted(imports, name, given, withoutImports(block.text()))));
    }

    Javac.compile(sources, folder);
  }

  @Test
  void tenants() {
    String keyId = "key";
    String secret = "secret";

    Map<String, String> credentials =
        Map.of("aws_access_key_id", keyId, "aws_secret_access_key", secret);
    try (Maintenance tenant = tender.open(location, credentials)) {
      tenant.compact().requireSuccess();
    }

    assertThat(lance.fragmentRows()).containsExactly(120);
  }

  @Test
  void events() {
    RunListener audit =
        event -> {
          if (event instanceof RunEvent.Deleted deleted) {
            System.out.println(
                event.origin().runId() + " " + deleted.reason() + " " + deleted.object());
          }
        };
    try (Laketender audited = Laketender.builder().runListener(audit).build();
        Maintenance events = audited.open(location)) {
      events.optimize().requireSuccess();
    }

    assertThat(lance.fragmentRows()).containsExactly(120);
  }

  @Test
  void optionsAsJson() {
    Options options =
        Options.none()
            .with(CommonOptions.NUM_THREADS, 4)
            .withText(CommonOptions.OLDER_THAN, "2 weeks");
    String json = OptionsJson.write(options); // {"num_threads":"4","older_than":"14days"}
    Options same = OptionsJson.read(json, LanceOptions.ALL);

    assertThat(json).isEqualTo("{\"num_threads\":\"4\",\"older_than\":\"14days\"}");
    assertThat(same).isEqualTo(options);
  }

  @Test
  void threeSteps() {
    Maintenance target = tender.open(location);

    CompactionPlan planned = target.plan(Options.none());
    planned.requireSuccess();
    byte[] plan = PlanFiles.toBytes(planned.tasks());

    // On a worker, for its share of the tasks:
    List<byte[]> replies = new ArrayList<>();
    for (RewriteTask task : PlanFiles.readTasks("the plan", plan)) {
      replies.add(PlanFiles.toBytes(target.execute(task, Options.none())));
    }

    // Wherever the replies arrive:
    List<RewriteResult> results =
        replies.stream().map(reply -> PlanFiles.readResult("a reply", reply)).toList();
    target.commit(results, Options.none()).requireSuccess();

    assertThat(lance.fragmentRows()).containsExactly(120);
  }

  @Test
  void watching() {
    Thread caller = Thread.currentThread();
    Laketender tender =
        Laketender.builder()
            .runListener(
                event -> {
                  if (event instanceof RunEvent.Committed) {
                    caller.interrupt();
                  }
                })
            .build();

    Watcher watcher =
        tender.watcher(List.of(location), Options.none().withText(Watcher.INTERVAL, "1m"));
    watcher.run(
        poll -> {
          poll.failures().forEach(failure -> System.err.println(failure.message()));
          poll.blocked().forEach(work -> System.err.println(work.message()));
        });
    tender.close();

    assertThat(Thread.interrupted()).isTrue();
    assertThat(lance.fragmentRows()).containsExactly(120);
  }

  @Test
  void aFleet() {
    Policy.Target tables =
        Policy.Target.at(location)
            .excluding("tmp_*")
            .withRule("audit_*", Options.none().withText(CommonOptions.MIN_RETENTION, "365d"));
    Fleet fleet =
        tender.fleet(
            new Policy(Options.none().withText(CommonOptions.OLDER_THAN, "14d"), List.of(tables)));
    fleet.optimize(Options.none().withText(ScheduleOptions.MAX_RUN_TIME, "1h")).requireSuccess();

    assertThat(lance.fragmentRows()).containsExactly(120);
  }

  @Test
  void lanceOptions() {
    Options options =
        Options.none()
            .with(LanceOptions.COMPACTION_MODE, CompactionMode.TRY_BINARY_COPY)
            .with(LanceOptions.TRANSACTION_PROPERTIES, Map.of("job", "nightly"));
    tender.open(location).compact(options).requireSuccess();

    assertThat(lance.fragmentRows()).containsExactly(120);
  }

  @Test
  void duckLakeCalls() {
    TestLake orders = LakeCase.named("merge_small_appends").load(CatalogKind.SQLITE, folder);
    orders.execute("UPDATE ducklake_table SET table_name = 'orders'");
    location = orders.target();

    try (Laketender tender = Laketender.builder().build()) {
      DuckLake lake = tender.open(location).as(DuckLake.class);
      DuckLakeResult<DuckLake.CompactedFiles> merged =
          lake.mergeAdjacentFiles(Options.none().with(CommonOptions.TABLE, "orders"));
      merged.requireSuccess();
    }

    assertThat(orders.query("SELECT data_file_id FROM ducklake_data_file")).hasSize(1);
  }

  private static String withoutImports(String code) {
    return code.replaceAll("(?m)^import .*", "");
  }

  /** Layout does not count, and neither does which target is opened. */
  private static String essence(String code) {
    return code.replaceAll("open\\([^)]*\\)", "open()").replaceAll("\\s+", "");
  }
}

package io.laketender.released;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.inject.Guice;
import com.google.inject.Injector;
import com.google.inject.multibindings.MapBinder;
import io.laketender.Laketender;
import io.laketender.OptionsJson;
import io.laketender.PlanFiles;
import io.laketender.Watcher;
import io.laketender.core.InvalidOptionException;
import io.laketender.core.Maintenance;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.report.OptimizationReport;
import io.laketender.core.report.WatchReport;
import io.laketender.core.storage.StoreFactory;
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
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each Java example, word for word but for its target. */
class ExamplesTest {
  private static final String ON_ACME = "acme://bucket/events.lance/";

  private final Laketender tender = Laketender.builder().build();
  private final AcmeClient client = new AcmeClient();
  @TempDir Path folder;
  private String location;
  private LanceJudge lance;

  @BeforeEach
  void writeTwelveFragments() {
    location = folder.resolve("events.lance").toString();
    lance =
        LanceJudge.of(Path.of(location)).write(Batches.sample(0, 120), it -> it.maxRowsPerFile(10));
  }

  @AfterEach
  void close() {
    tender.close();
  }

  @Test
  void theFirstProgram() {
    Nightly.main(new String[] {location});

    assertThat(lance.fragmentRows()).containsExactly(120);
  }

  @Test
  void optionsAsJson() {
    Options options =
        Options.none()
            .with(CommonOptions.DRY_RUN, true)
            .withText(CommonOptions.OLDER_THAN, "2 weeks");
    String json = OptionsJson.write(options);
    Options same = OptionsJson.read(json, LanceOptions.ALL);

    assertThat(json).isEqualTo("{\"dry_run\":\"true\",\"older_than\":\"14days\"}");
    assertThat(same).isEqualTo(options);
    assertThatThrownBy(() -> options.withText(CommonOptions.OLDER_THAN, "soon"))
        .isInstanceOf(InvalidOptionException.class);
  }

  @Test
  void threeSteps() {
    Maintenance target = tender.open(location);

    byte[] plan = PlanFiles.toBytes(target.plan(Options.none()).tasks());
    List<byte[]> replies = new ArrayList<>();
    for (RewriteTask task : PlanFiles.readTasks("the plan", plan)) {
      replies.add(PlanFiles.toBytes(target.execute(task, Options.none())));
    }
    List<RewriteResult> results =
        replies.stream().map(reply -> PlanFiles.readResult("a reply", reply)).toList();
    target.commit(results, Options.none()).requireSuccess();

    assertThat(lance.fragmentRows()).containsExactly(120);
  }

  @Test
  void watching() {
    Consumer<WatchReport> afterEachPoll = report -> Thread.currentThread().interrupt();

    Watcher watcher =
        tender.watcher(List.of(location), Options.none().withText(Watcher.INTERVAL, "1m"));
    watcher.run(afterEachPoll);

    assertThat(Thread.interrupted()).isTrue();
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

    DuckLake lake = tender.open(orders.target()).as(DuckLake.class);
    DuckLakeResult<DuckLake.CompactedFiles> merged =
        lake.mergeAdjacentFiles(Options.none().with(CommonOptions.TABLE, "orders"));
    merged.requireSuccess();

    assertThat(merged.rows()).hasSize(1);
    assertThat(orders.query("SELECT data_file_id FROM ducklake_data_file")).hasSize(1);
  }

  @Test
  void anOwnStoreThroughTheBuilder() throws IOException {
    upload();

    try (Laketender tender = Laketender.builder().store("acme", new AcmeStore(client)).build()) {
      Options options = Options.none().withText(CommonOptions.OLDER_THAN, "0");
      OptimizationReport report = tender.open("acme://bucket/events.lance").optimize(options);
      assertThat(report.compaction().failures()).isEmpty();
      assertThat(report.cleanup().failures()).isEmpty();
    }

    assertThat(client.list(ON_ACME + "data/")).hasSize(1);
  }

  @Test
  void anOwnStoreInAnOwnInjector() throws IOException {
    upload();

    Injector injector =
        Guice.createInjector(
            Laketender.builder().toModule(),
            binder ->
                MapBinder.newMapBinder(binder, String.class, StoreFactory.class)
                    .addBinding("acme")
                    .toInstance(settings -> new AcmeStore(client)));
    try (Laketender tender = injector.getInstance(Laketender.class)) {
      Options options = Options.none().withText(CommonOptions.OLDER_THAN, "0");
      tender.open("acme://bucket/events.lance").optimize(options);
    }

    assertThat(client.list(ON_ACME + "data/")).hasSize(1);
  }

  private void upload() throws IOException {
    Path table = Path.of(location);
    try (Stream<Path> paths = Files.walk(table)) {
      for (Path file : paths.filter(Files::isRegularFile).toList()) {
        client.insert(ON_ACME + table.relativize(file), Files.readAllBytes(file));
      }
    }
  }
}

package io.laketender.table.ducklake;

import static io.laketender.table.ducklake.Tender.options;
import static io.laketender.table.ducklake.Tender.succeeded;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.laketender.core.option.Options;
import io.laketender.core.plan.Payload;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.report.CompactionReport;
import io.laketender.table.ducklake.internal.job.Payloads;
import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.LakeCase;
import io.laketender.testsupport.ducklake.LakeReader;
import io.laketender.testsupport.ducklake.TestLake;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Tasks and results that the first release wrote must go on working. */
class StoredPlanTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({
    "added_files_hive_rewrite, delete_threshold=0.5 compact_only=rewrite",
    "flush_file_deletes, compact_only=flush",
    "flush_partitioned, compact_only=flush",
    "flush_sorted, compact_only=flush"
  })
  void theFormatOfTasksAndResultsIsUnchanged(String name, String option) throws IOException {
    try (TestLake lake = LakeCase.named(name).load(CatalogKind.SQLITE, directory);
        Tender tender = Tender.on(lake)) {
      List<RewriteResult> results = tender.prepare(option.split(" ", -1));
      Set<String> fields = new TreeSet<>();
      for (RewriteResult result : results) {
        collect(new ObjectMapper().readTree(result.task().payload().bytes()), "task", fields);
        collect(new ObjectMapper().readTree(result.payload().bytes()), "result", fields);
      }

      try (InputStream stored = getClass().getResourceAsStream("payload-fields/" + name + ".txt")) {
        assertThat(fields)
            .containsExactlyElementsOf(new String(stored.readAllBytes(), UTF_8).lines().toList());
      }
      succeeded(tender.maintenance().commit(results, Options.none()).failures());
    }
  }

  /** Within one process they are never encoded, so no other test would see a part get lost. */
  @ParameterizedTest(name = "{0} with {1}")
  @MethodSource("kindsOfWork")
  void tasksAndResultsDecodeToWhatTheyWere(LakeCase lakeCase, String option) {
    try (TestLake lake = lakeCase.load(CatalogKind.SQLITE, directory);
        Tender tender = Tender.on(lake)) {
      for (RewriteResult result : tender.prepare(option)) {
        RewriteTask task = result.task();
        RewriteTask storedTask =
            new RewriteTask(
                task.table(), task.readVersion(), task.sources(), asStored(task.payload()));
        RewriteResult stored =
            new RewriteResult(storedTask, result.fragments(), asStored(result.payload()));

        assertThat(Payloads.job(storedTask)).isEqualTo(Payloads.job(task));
        assertThat(Payloads.output(stored)).isEqualTo(Payloads.output(result));
      }
    }
  }

  static Stream<Arguments> kindsOfWork() {
    Stream<Arguments> asTheExtensionDid =
        LakeCase.unencrypted().stream()
            .filter(each -> each.name().matches("(merge|rewrite|flush)_.*"))
            .filter(each -> !each.name().equals("merge_nothing_to_do"))
            .filter(each -> each.supports(CatalogKind.SQLITE))
            .map(each -> Arguments.of(each, optionFor(each)));
    LakeCase plain = LakeCase.named("merge_small_appends");
    return Stream.concat(
        asTheExtensionDid,
        Stream.of(Arguments.of(plain, "sort_by=id desc"), Arguments.of(plain, "cluster_by=id")));
  }

  private static String optionFor(LakeCase lakeCase) {
    return lakeCase.name().startsWith("flush") ? "compact_only=flush" : "delete_threshold=0.01";
  }

  private static Payload asStored(Payload payload) {
    return new Payload(payload.bytes());
  }

  @Test
  void aFlushOfTheFirstReleaseIsExecutedAndCommitted() throws IOException {
    LakeCase flush = LakeCase.named("flush_deletes_updates");
    try (TestLake lake = flush.load(CatalogKind.SQLITE, directory);
        Tender tender = Tender.on(lake)) {
      RewriteTask task = tender.maintenance().plan(options("compact_only=flush")).tasks().get(0);
      Payload withRows =
          edited(
              task.payload(),
              json -> json.withObject("/work").putArray("rows").addObject().put("row_id", 0));
      RewriteResult result =
          tender
              .maintenance()
              .execute(
                  new RewriteTask(task.table(), task.readVersion(), task.sources(), withRows),
                  Options.none());
      Payload first =
          edited(
              result.payload(),
              json ->
                  Stream.of(
                          "live_rows",
                          "row_group_count",
                          "snapshots",
                          "min_is_exact",
                          "max_is_exact")
                      .forEach(
                          added ->
                              json.findParents(added)
                                  .forEach(parent -> ((ObjectNode) parent).remove(added))));

      CompactionReport report =
          tender
              .maintenance()
              .commit(
                  List.of(new RewriteResult(result.task(), result.fragments(), first)),
                  Options.none());

      assertThat(report.fragmentsAdded()).isOne();
      FixtureCasesTest.assertHistoryKept(flush, LakeReader.history(lake));
    }
  }

  @Test
  void aTaskOfALaterReleaseIsRefused() {
    try (TestLake lake = LakeCase.named("merge_small_appends").load(CatalogKind.SQLITE, directory);
        Tender tender = Tender.on(lake)) {
      RewriteTask task = tender.maintenance().plan(Options.none()).tasks().get(0);
      String json =
          new String(task.payload().bytes(), UTF_8).replaceFirst("\"version\":1", "\"version\":2");
      RewriteTask later =
          new RewriteTask(
              task.table(), task.readVersion(), task.sources(), new Payload(json.getBytes(UTF_8)));

      assertThatThrownBy(() -> tender.maintenance().execute(later, Options.none()))
          .hasMessageContaining("from a newer Laketender");
    }
  }

  private static Payload edited(Payload payload, Consumer<JsonNode> edit) throws IOException {
    JsonNode json = new ObjectMapper().readTree(payload.bytes());
    edit.accept(json);
    return new Payload(new ObjectMapper().writeValueAsBytes(json));
  }

  private static void collect(JsonNode node, String path, Set<String> fields) {
    if (node.isArray() && !node.isEmpty()) {
      node.forEach(element -> collect(element, path, fields));
    } else if (node.isObject()) {
      node.properties()
          .forEach(field -> collect(field.getValue(), path + "." + field.getKey(), fields));
    } else {
      fields.add(path);
    }
  }
}

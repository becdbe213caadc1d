package io.laketender.index.lance.internal.fold;

import static io.laketender.core.report.IndexReport.Action.FOLDED;
import static io.laketender.core.report.IndexReport.Action.RETRAINED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.laketender.core.Maintenance;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Option;
import io.laketender.core.option.Options;
import io.laketender.core.report.IndexHealth;
import io.laketender.core.report.IndexReport;
import io.laketender.core.storage.Location;
import io.laketender.index.lance.internal.NodeBuilder;
import io.laketender.table.lance.IndexBuilderKind;
import io.laketender.table.lance.LanceOptions;
import io.laketender.testsupport.lance.LanceFixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Building with the user's own LanceDB, and what happens to an index without it. */
class OwnBuilderTest {
  @TempDir Path folder;

  @Test
  void kindsThatLanceDbCannotCreateAreExtendedWithTheirParameters() {
    Options node = NodeBuilder.options(folder);
    List<Kind> kinds =
        List.of(Kind.BTREE, Kind.NGRAM, Kind.ZONE_MAP, Kind.BLOOM_FILTER, Kind.IVF_SQ);
    Path table = folder.resolve("t.lance");
    Tables.behind(table, kinds, false).delete("id >= 1200 AND id < 1230");
    Calls calls =
        new Calls(Tables.DISK, Location.of(table), folder.resolve("it's \"temporary\" ${x} `y`"));

    assertThat(calls.index(node))
        .extracting(IndexReport.Index::action, IndexReport.Index::rows)
        .hasSameSizeAs(kinds)
        .containsOnly(tuple(FOLDED, 116L));

    new Answers(table).assertCurrentAndRightInLanceDb(kinds);
    assertThat(
            new Answers(table)
                .statistics(Kind.ZONE_MAP.column())
                .at("/indices/0/rows_per_zone")
                .asInt())
        .isEqualTo(16);
    // LanceDB has no call that trains IVF_SQ, so lance-core does.
    assertThat(
            calls.index(Calls.RETRAIN.over(node).withText(LanceOptions.INDEX_NAMES, "by_ivf_sq")))
        .extracting(IndexReport.Index::name, IndexReport.Index::action)
        .containsExactly(tuple("by_ivf_sq", RETRAINED));
  }

  @Test
  void anIndexThatNoBuilderAtHandCanFillKeepsItsRows() {
    Path table = LanceFixtures.copy("index_fm", folder);
    Calls calls = Calls.on(table);
    long indexed = health(calls).indexedRows();
    Options broken = NodeBuilder.running(folder, "echo no LanceDB here; exit 3");

    assertThat(blockedBy(calls, Options.none())).contains("would lose", "--index-builder node");
    assertThat(blockedBy(calls, broken)).contains("would lose", "exit code 3: no LanceDB here");

    assertThat(health(calls).indexedRows()).isEqualTo(indexed).isPositive();
  }

  @Test
  void withLanceDbThatIndexIsCompactedAndFilledAgain() {
    Options node = NodeBuilder.options(folder);
    Calls calls = Calls.on(LanceFixtures.copy("index_fm", folder));

    calls.optimize(node);

    assertThat(health(calls).unindexedRows()).isZero();
    assertThat(calls.call(Maintenance::inspect).tables().get(0).fragments()).hasSize(1);
  }

  @Test
  void aBuilderThatNeverAnswersIsStoppedWithItsChildren() throws IOException {
    Path pid = folder.resolve("pid");
    Options options =
        NodeBuilder.running(folder, "sleep 600 & echo $! > '" + pid + "'; wait")
            .withText(LanceOptions.INDEX_BUILD_TIMEOUT, "1s");

    assertThat(Calls.on(LanceFixtures.copy("index_fm", folder)).index(options))
        .singleElement()
        .satisfies(outcome -> assertThat(outcome.detail()).contains("was stopped after 1s"));

    // A process that has ended may be listed until it is reaped, but no longer with its command.
    long sleeper = Long.parseLong(Files.readString(pid).strip());
    assertThat(ProcessHandle.of(sleeper).flatMap(process -> process.info().command())).isEmpty();
  }

  @Test
  void aMissingInterpreterIsNamed() {
    Options options =
        Options.none()
            .with(LanceOptions.INDEX_BUILDER, IndexBuilderKind.PYTHON)
            .with(LanceOptions.INDEX_INTERPRETER, folder.resolve("python9").toString());

    assertThat(Calls.on(LanceFixtures.copy("index_fm", folder)).index(options))
        .singleElement()
        .satisfies(
            outcome -> assertThat(outcome.detail()).contains("python9", "--index-interpreter"));
  }

  @Test
  void aTablesConfigCannotNameAProgram() {
    Path trace = folder.resolve("ran");
    String program =
        NodeBuilder.running(folder, "touch '" + trace + "'")
            .get(LanceOptions.INDEX_INTERPRETER)
            .orElseThrow();
    Path table = folder.resolve("t.lance");
    Map<String, String> config =
        Map.of(
            "lance.compaction.index_builder",
            "node",
            "lance.compaction.index_interpreter",
            program);
    Tables.behind(table, List.of(Kind.ZONE_MAP), false)
        .change(dataset -> dataset.updateConfig(config));

    assertThat(Calls.on(table).optimize(Options.none().with(CommonOptions.DRY_RUN, true)))
        .extracting(IndexReport.Index::action)
        .containsExactly(FOLDED);

    assertThat(trace).doesNotExist();
    assertThat(LanceOptions.fromConfig(config)).isEqualTo(Options.none());
  }

  @ParameterizedTest
  @CsvSource({
    "index, nope, has no index 'nope'; it has text_idx",
    "index_interpreter, node, add --index-builder",
    "index_partitions, 4, add --retrain"
  })
  void anOptionThatWouldDoNothingIsRefused(String name, String value, String message) {
    Option<?> option =
        LanceOptions.ALL.stream()
            .filter(each -> each.name().equals(name))
            .findFirst()
            .orElseThrow();
    Calls calls = Calls.on(LanceFixtures.copy("index_fm", folder));

    assertThatThrownBy(
            () ->
                calls
                    .call(opened -> opened.index(Options.none().withText(option, value)))
                    .requireSuccess())
        .hasMessageContaining(message);
  }

  private static String blockedBy(Calls calls, Options options) {
    return calls.call(opened -> opened.optimize(options)).compaction().blocked().toString();
  }

  private static IndexHealth health(Calls calls) {
    return calls.call(Maintenance::inspect).tables().get(0).indexes().get(0);
  }
}

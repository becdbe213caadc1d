package io.laketender.index.lance.internal.fold;

import static io.laketender.core.report.IndexReport.Action.FOLDED;
import static io.laketender.core.report.IndexReport.Action.RETRAINED;
import static io.laketender.core.report.IndexReport.Action.SKIPPED;
import static io.laketender.core.report.IndexReport.Action.UP_TO_DATE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assumptions.assumeThat;

import io.laketender.core.Maintenance;
import io.laketender.core.concurrent.Workers;
import io.laketender.core.option.Options;
import io.laketender.core.report.IndexReport;
import io.laketender.core.storage.Location;
import io.laketender.core.table.CommitOutcome;
import io.laketender.core.table.Environment;
import io.laketender.table.lance.IndexBuilderKind;
import io.laketender.table.lance.LanceOptions;
import io.laketender.table.lance.index.IndexedTable;
import io.laketender.table.lance.index.TableIndexes;
import io.laketender.table.lance.internal.layout.TableFolder;
import io.laketender.table.lance.proto.IndexSegment;
import io.laketender.testsupport.lance.LanceDbJudge;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Indexes by a Lance that is older than the builder. */
class EarlierLanceTest {
  private static final List<Kind> BTREE = List.of(Kind.BTREE);
  private static final String OTHER_SPELLING = "/lance.index.pb.BTreeIndexDetails";

  @TempDir Path folder;

  @Test
  void segmentsOfOneIndexSpellTheirKindAlike() {
    Path table = folder.resolve("t.lance");
    Tables.behind(table, BTREE, false);
    editFirstSegment(table, entry -> entry.getDetailsBuilder().setTypeUrl(OTHER_SPELLING));

    Calls.on(table).index();
    assertThat(indexed(table).read().entries())
        .extracting(entry -> entry.getDetails().getTypeUrl())
        .containsExactly(OTHER_SPELLING, OTHER_SPELLING);
    new Answers(table).assertCurrentAndRight(BTREE);

    editFirstSegment(
        table, entry -> entry.getDetailsBuilder().setTypeUrl("/lance.table.BTreeIndexDetails"));
    assertThat(Calls.on(table).index()).extracting(IndexReport.Index::action).containsOnly(FOLDED);
    assertThat(indexed(table).read().entries())
        .extracting(entry -> entry.getDetails().getTypeUrl())
        .containsOnly(indexed(table).read().entries().get(0).getDetails().getTypeUrl());
    new Answers(table).assertCurrentAndRightInLanceDb(BTREE);
  }

  @Test
  void anIndexThatDoesNotNameItsKindIsKnownByItsFiles() {
    Path table = folder.resolve("t.lance");
    Tables.behind(table, BTREE, false);
    editFirstSegment(table, IndexSegment.Builder::clearDetails);

    assertThat(Calls.on(table).optimize(Options.none()))
        .extracting(IndexReport.Index::kind, IndexReport.Index::action)
        .containsExactly(tuple("btree", FOLDED));

    assertThat(indexed(table).read().entries()).allMatch(IndexSegment::hasDetails);
    assertThat(Calls.on(table).call(Maintenance::inspect).maintenanceDue()).isFalse();
    new Answers(table).assertCurrentAndRight(BTREE);
  }

  @Test
  void aRetiredOptionOfATextIndexIsLeftOut() throws IOException {
    Path table = folder.resolve("t.lance");
    List<Kind> kinds = List.of(Kind.FULL_TEXT);
    Tables.behind(table, kinds, false);
    TableIndexes indexes = indexed(table).read();
    Path file = Path.of(indexes.folderOf(indexes.entries().get(0)).toString(), "metadata.lance");
    String bytes = Files.readString(file, ISO_8859_1);
    assertThat(bytes).contains("\"prefix_only\":false");
    Files.writeString(
        file, bytes.replace("\"prefix_only\":false", "\"skip_merge\": false"), ISO_8859_1);

    assertThat(Calls.on(table).index()).extracting(IndexReport.Index::action).containsOnly(FOLDED);

    new Answers(table).assertCurrentAndRight(kinds);
  }

  @Test
  void earlyLayoutsStayReadableWhileTheirLanceWritesAndAreRebuiltAfterwards() throws Exception {
    String python = System.getenv("PYLANCE");
    assumeThat(python).as("PYLANCE, a Python with pylance 0.23").isNotBlank();
    Path table = folder.resolve("t.lance");
    LanceDbJudge lanceDb = LanceDbJudge.of(table);
    Calls calls = Calls.on(table);
    pylance(python, "create", table);

    assertThat(calls.index())
        .extracting(IndexReport.Index::name, IndexReport.Index::action)
        .containsExactly(
            tuple("id_idx", RETRAINED),
            tuple("kind_idx", FOLDED),
            tuple("text_idx", SKIPPED),
            tuple("vector_idx", SKIPPED));
    assertThat(indexed(table).read().entries()).hasSize(4);
    pylance(python, "check", table);

    Options own =
        Options.none()
            .with(LanceOptions.INDEX_BUILDER, IndexBuilderKind.PYTHON)
            .with(LanceOptions.INDEX_INTERPRETER, python);
    assertThat(calls.index(own)).noneMatch(outcome -> outcome.action() == SKIPPED);
    assertThat(calls.index(own)).allMatch(outcome -> outcome.action() == UP_TO_DATE);
    pylance(python, "check", table);

    lanceDb.run("await table.delete('id = 7')");
    assertThat(calls.optimize(Options.none())).noneMatch(outcome -> outcome.action() == SKIPPED);
    assertThat(calls.call(Maintenance::inspect).tables().get(0).fragments()).hasSize(1);
    String answers =
        """
        const found = await table.query().fullTextSearch("word1052").fastSearch().toArray();
        const near = await table.vectorSearch(found[0].vector).fastSearch().refineFactor(9).toArray();
        return [found.length, near[0].id, await table.countRows("id < 10 AND kind = 'odd'")];
        """;
    assertThat(lanceDb.run(answers).text()).isEqualTo("1,1052,4");
  }

  private static void pylance(String python, String step, Path table) throws Exception {
    Path script = Path.of(EarlierLanceTest.class.getResource("early_lance.py").toURI());
    Process process =
        new ProcessBuilder(python, script.toString(), step, table.toString())
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
  }

  private void editFirstSegment(Path table, Consumer<IndexSegment.Builder> edit) {
    IndexedTable indexed = indexed(table);
    TableIndexes indexes = indexed.read();
    IndexSegment.Builder entry = indexes.entries().get(0).toBuilder();
    edit.accept(entry);
    assertThat(indexed.replace(indexes, indexes.entries().subList(0, 1), List.of(entry.build())))
        .isInstanceOf(CommitOutcome.Committed.class);
  }

  private IndexedTable indexed(Path table) {
    Environment environment =
        new Environment(Tables.DISK, Clock.systemUTC(), Workers.NONE, folder, 64 << 20);
    return new IndexedTable(environment, TableFolder.main(Location.of(table)));
  }
}

package io.laketender.index.lance.internal.fold;

import static io.laketender.core.report.IndexReport.Action.FOLDED;
import static io.laketender.core.report.IndexReport.Action.RETRAINED;
import static io.laketender.core.report.IndexReport.Action.SKIPPED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.laketender.core.report.IndexReport;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceDbJudge;
import io.laketender.testsupport.lance.LanceFixtures;
import io.laketender.testsupport.lance.LanceJudge;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Indexes by a Lance that is newer than the builder. */
class LaterLanceTest {
  /** Words for each rule that Snowball 3 changed, and words with which they might be confused. */
  private static final String DISPUTED_WORDS =
      """
      university UNIVERSITY Universities universe universal universally univers université
      emerge emergency emerging emergence emergent intern internal international interest
      interested interesting interval interred interview interference internet later lateral
      laterally late organ organs organic organize organization organism organización past paste
      pasted pasting pastes pastor pastoral pasta spaste spast add added adding ad egg egged erred
      offing off inned in vying vie dyings die eying eye evening evenings even exceedly exceed
      biologist biologists biology logist syllogist logistic logistics geologist geology organologist
      interdisciplinarinessesinterdisciplinarities
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"index_fm, cannot build this kind of index", "index_ivf_rq, IVF_RQ"})
  void aKindThatTheBuilderLacksIsReportedAndLeft(String fixture, String reason) {
    Path table = LanceFixtures.copy(fixture, folder);
    List<?> before = Tables.files(table);

    assertThat(Calls.on(table).index())
        .singleElement()
        .satisfies(
            outcome -> {
              assertThat(outcome.action()).isEqualTo(SKIPPED);
              assertThat(outcome.rows()).isEqualTo(200);
              assertThat(outcome.detail()).contains(reason);
            });
    assertThat(Tables.files(table)).isEqualTo(before);
  }

  @Test
  void lanceDbAnswersFromOurSegmentsBesideItsOwnAndCanMergeThem() {
    Path table = folder.resolve("t.lance");
    LanceDbJudge lanceDb = LanceDbJudge.of(table);
    List<Kind> kinds =
        List.of(
            Kind.BTREE,
            Kind.BITMAP,
            Kind.LABEL_LIST,
            Kind.FULL_TEXT,
            Kind.IVF_FLAT,
            Kind.IVF_PQ,
            Kind.IVF_HNSW_SQ,
            Kind.IVF_HNSW_PQ);
    LanceJudge judge = LanceJudge.of(table).create("2.2", Rows.of(kinds, 0, 1200));
    lanceDb.run(
        """
        const { Index } = lancedb;
        const ivf = { numPartitions: 4, numSubVectors: 8, m: 12 };
        const indexes = {
          btree: Index.btree(), bitmap: Index.bitmap(), label_list: Index.labelList(),
          full_text: Index.fts({ withPosition: true }),
          ivf_flat: Index.ivfFlat({ numPartitions: 4, distanceType: "dot" }),
          ivf_pq: Index.ivfPq({ ...ivf, distanceType: "cosine" }),
          ivf_hnsw_sq: Index.hnswSq(ivf), ivf_hnsw_pq: Index.hnswPq(ivf),
        };
        for (const [name, config] of Object.entries(indexes)) {
          await table.createIndex("by_" + name, { config });
        }
        """);
    judge.append(Rows.of(kinds, 1200, 150)).delete("id % 25 = 3");
    Answers answers = new Answers(table);

    assertThat(Calls.on(table).index())
        .extracting(IndexReport.Index::action, IndexReport.Index::detail)
        .hasSameSizeAs(kinds)
        .containsOnly(tuple(FOLDED, ""));
    answers.assertCurrentAndRightInLanceDb(kinds);

    judge.append(Rows.of(kinds, 2000, 50));
    lanceDb.run("await table.optimize()");
    answers.assertCurrentAndRightInLanceDb(kinds);

    assertThat(Calls.on(table).index(Calls.RETRAIN))
        .allMatch(outcome -> outcome.action() == RETRAINED);
    answers.assertCurrentAndRightInLanceDb(kinds);
  }

  @Test
  void wordsThatTheBuilderWouldStemOtherwiseAreFoundAsInAnIndexByLanceAlone() {
    Path table = LanceFixtures.copy("index_fts", folder);
    LanceDbJudge lanceDb = LanceDbJudge.of(table);
    // This leaves no segment by the later Lance, which must be remembered all the same.
    assertThat(Calls.on(table).index(Calls.RETRAIN))
        .allMatch(outcome -> outcome.action() == RETRAINED);
    append(
        table, Stream.of(DISPUTED_WORDS.split("\\s+")).map(word -> "The " + word + "'s").toList());

    assertThat(Calls.on(table).index()).extracting(IndexReport.Index::action).containsOnly(FOLDED);

    String script =
        """
        const assert = await import("node:assert");
        const holders = async (word) =>
          (await table.query().fullTextSearch(word).limit(1000).toArray()).map((row) => row.id).sort();
        const answers = () => Promise.all(`%s`.trim().split(/\\s+/).map(holders));
        assert.strictEqual((await table.indexStats("text_idx")).numUnindexedRows, 0);
        const ours = await answers();
        await table.createIndex("text", { config: lancedb.Index.fts(), replace: true });
        assert.deepStrictEqual(ours, await answers());
        return (await holders("universities")).length;
        """;
    assertThat(lanceDb.run(script.formatted(DISPUTED_WORDS)).text()).isEqualTo("3");
  }

  @Test
  void aDisputedWordWithoutAStandInLeavesTheIndexUntilItsRowIsDeleted() {
    Path table = LanceFixtures.copy("index_fts", folder);
    append(table, List.of("International", "Biologisting"));

    assertThat(Calls.on(table).index())
        .singleElement()
        .satisfies(outcome -> assertThat(outcome.detail()).contains("may stem 'Biologisting'"));

    LanceJudge.of(table).delete("id = 5001");
    assertThat(Calls.on(table).index()).extracting(IndexReport.Index::action).containsOnly(FOLDED);
  }

  private static void append(Path table, List<String> texts) {
    LanceJudge judge = LanceJudge.of(table);
    judge.append(
        Batches.of(
            judge.read(dataset -> dataset.getSchema()),
            LongStream.range(5000, 5000 + texts.size()).toArray(),
            id -> new Object[] {id, texts.get((int) id - 5000)}));
  }

  @Test
  void aTextIndexWithAnOptionThatTheBuilderDoesNotKnowIsLeft() {
    Path table = folder.resolve("t.lance");
    LanceDbJudge lanceDb = LanceDbJudge.of(table);
    List<Kind> kinds = List.of(Kind.FULL_TEXT);
    LanceJudge judge = LanceJudge.of(table).create("2.2", Rows.of(kinds, 0, 100));
    lanceDb.run(
        "await table.createIndex('by_full_text', { config: lancedb.Index.fts({ baseTokenizer: 'icu'"
            + " }) })");
    judge.append(Rows.of(kinds, 100, 10));

    assertThat(Calls.on(table).index())
        .singleElement()
        .satisfies(outcome -> assertThat(outcome.detail()).contains("the tokenizer 'icu'"));
  }
}

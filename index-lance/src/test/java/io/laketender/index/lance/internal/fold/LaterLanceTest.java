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
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Indexes by a Lance that is newer than the builder. */
class LaterLanceTest {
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
  void wordsThatTheBuilderWouldStemOtherwiseStayUnindexedAndAreFound() {
    Path table = LanceFixtures.copy("index_fts", folder);
    // This leaves no segment by the later Lance, which must be remembered all the same.
    assertThat(Calls.on(table).index(Calls.RETRAIN))
        .allMatch(outcome -> outcome.action() == RETRAINED);
    LanceJudge judge = LanceJudge.of(table);
    Schema schema = judge.read(dataset -> dataset.getSchema());
    judge.append(Batches.of(schema, new long[] {5000}, id -> new Object[] {id, "The University"}));

    assertThat(Calls.on(table).index())
        .singleElement()
        .satisfies(outcome -> assertThat(outcome.detail()).contains("may stem 'University'"));

    String search = "return (await table.query().fullTextSearch('university').toArray()).length";
    assertThat(LanceDbJudge.of(table).run(search).text()).isEqualTo("1");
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

package io.laketender.index.lance.internal.fold;

import static io.laketender.core.report.IndexReport.Action.FOLDED;
import static io.laketender.core.report.IndexReport.Action.RETRAINED;
import static io.laketender.core.report.IndexReport.Action.UP_TO_DATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.laketender.core.report.IndexReport;
import io.laketender.table.lance.LanceOptions;
import io.laketender.testsupport.lance.LanceDbJudge;
import io.laketender.testsupport.lance.LanceJudge;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.lance.index.DistanceType;
import org.lance.index.IndexOptions;
import org.lance.index.IndexParams;
import org.lance.index.IndexType;
import org.lance.index.vector.VectorIndexParams;

class PartitionsTest {
  private static final List<Kind> FLAT = List.of(Kind.IVF_FLAT);
  private static final String COLUMN = Kind.IVF_FLAT.column();

  @TempDir Path folder;

  @Test
  void aNumberThatLanceChoseGrowsWithTheTable() {
    Path table = folder.resolve("t.lance");
    IndexParams one =
        IndexParams.builder()
            .setVectorIndexParams(VectorIndexParams.ivfFlat(1, DistanceType.Cosine))
            .build();
    IndexOptions index =
        IndexOptions.builder(List.of(COLUMN), IndexType.IVF_FLAT, one)
            .withIndexName(COLUMN)
            .build();
    LanceJudge.of(table)
        .create("2.1", Rows.of(FLAT, 0, 300))
        .change(dataset -> dataset.createIndex(index))
        .append(Rows.of(FLAT, 300, 13_000));

    assertThat(Calls.on(table).index())
        .extracting(IndexReport.Index::action, IndexReport.Index::detail)
        .containsExactly(tuple(RETRAINED, "its partitions grow from 1 to 3"));

    assertThat(partitions(table)).isEqualTo(3);
    assertThat(Calls.on(table).index())
        .extracting(IndexReport.Index::action)
        .containsOnly(UP_TO_DATE);
  }

  @Test
  void aNumberThatTheUserChoseStaysUntilItIsReleased() {
    Path table = folder.resolve("t.lance");
    // After the first merge the partitions have a size that Lance might have chosen.
    LanceJudge judge = Tables.indexed(table, FLAT, false).append(Rows.of(FLAT, 2000, 10_000));
    Calls.on(table).index();
    judge.append(Rows.of(FLAT, 20_000, 24_000));

    assertThat(Calls.on(table).index()).extracting(IndexReport.Index::action).containsOnly(FOLDED);
    assertThat(partitions(table)).isEqualTo(Kind.PARTITIONS);

    Calls.on(table).index(Calls.RETRAIN.withText(LanceOptions.INDEX_PARTITIONS, "auto"));
    assertThat(partitions(table)).isEqualTo(8);
  }

  @Test
  void anUntrainedIndexWaitsForEnoughRows() {
    Path table = folder.resolve("t.lance");
    List<Kind> kinds = List.of(Kind.IVF_PQ);
    LanceDbJudge lanceDb = LanceDbJudge.of(table);
    LanceJudge.of(table).create("2.1", Rows.of(kinds, 0, 100));
    lanceDb.run(
        """
        const config = lancedb.Index.ivfPq({ numSubVectors: 8, distanceType: "cosine" });
        await table.createIndex("by_ivf_pq", { config, train: false });
        """);

    assertThat(Calls.on(table).index())
        .extracting(IndexReport.Index::action, IndexReport.Index::detail)
        .containsExactly(tuple(UP_TO_DATE, "it is trained once there are 256 rows"));

    lanceDb.run("for (let i = 0; i < 2; i++) await table.add(await table.toArrow())");
    assertThat(Calls.on(table).index())
        .extracting(IndexReport.Index::action)
        .containsOnly(RETRAINED);

    String stats =
        """
        const stats = await table.indexStats("by_ivf_pq_idx");
        return [stats.indexType, stats.distanceType, stats.numUnindexedRows];
        """;
    assertThat(lanceDb.run(stats).text()).isEqualTo("IVF_PQ,cosine,0");
  }

  private static int partitions(Path table) {
    return new Answers(table).statistics(COLUMN).at("/indices/0/num_partitions").asInt();
  }
}

package io.laketender.index.lance.internal.fold;

import static io.laketender.core.report.IndexReport.Action.FOLDED;
import static io.laketender.core.report.IndexReport.Action.RETRAINED;
import static io.laketender.core.report.IndexReport.Action.UP_TO_DATE;
import static io.laketender.index.lance.internal.fold.Tables.INDEXED_ROWS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.laketender.core.report.IndexReport;
import io.laketender.testsupport.lance.LanceJudge;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Builds that replace segments: retraining, merging, and getting rid of dead entries. */
class RebuildTest {
  @TempDir Path folder;

  @ParameterizedTest(name = "stable row ids: {0}")
  @ValueSource(booleans = {false, true})
  void retrainingKeepsTheParametersAndLeavesOneSegment(boolean stableRowIds) {
    Path table = folder.resolve("t.lance");
    Tables.behind(table, Kind.ALL, stableRowIds).delete("id >= 400 AND id < 800");
    Answers answers = new Answers(table);
    List<JsonNode> before = Kind.ALL.stream().map(kind -> parameters(answers, kind)).toList();

    List<IndexReport.Index> outcomes = Calls.on(table).index(Calls.RETRAIN);

    assertThat(outcomes)
        .extracting(IndexReport.Index::action, IndexReport.Index::rows, IndexReport.Index::detail)
        .containsOnly(tuple(RETRAINED, 912L, ""));
    assertThat(Tables.segments(table)).hasSameSizeAs(Kind.ALL);
    assertThat(Kind.ALL.stream().map(kind -> parameters(answers, kind)))
        .containsExactlyElementsOf(before);
    assertThat(answers.statistics(Kind.BTREE.column()).at("/indices/0/num_pages").asInt())
        .isEqualTo(912 / 128 + 1);
    answers.assertCurrentAndRight(Kind.ALL);
    answers.assertCurrentAndRightInLanceDb(Kind.ALL);
  }

  @Test
  void retrainingAfterADriftMovesTheCentroidsAndRaisesRecall() {
    List<Kind> kinds = List.of(Kind.IVF_PQ, Kind.IVF_SQ, Kind.IVF_HNSW_SQ);
    Path table = folder.resolve("t.lance");
    long[] ids = LongStream.range(INDEXED_ROWS, INDEXED_ROWS + 250).toArray();
    Tables.indexed(table, kinds, false).append(Rows.of(kinds, ids, 0, Rows::driftedVector));
    Answers answers = new Answers(table);
    Map<Kind, JsonNode> centroids = new EnumMap<>(Kind.class);
    kinds.forEach(kind -> centroids.put(kind, centroids(answers, kind, 0)));

    Calls.on(table).index();
    Map<Kind, Double> recall = new EnumMap<>(Kind.class);
    for (Kind kind : kinds) {
      assertThat(centroids(answers, kind, 1)).isEqualTo(centroids.get(kind));
      recall.put(kind, answers.recall(kind, Rows::driftedVector));
    }
    Calls.on(table).index(Calls.RETRAIN);

    for (Kind kind : kinds) {
      assertThat(centroids(answers, kind, 0)).isNotEqualTo(centroids.get(kind));
      assertThat(answers.recall(kind, Rows::driftedVector))
          .as("%s", kind)
          .isGreaterThan(recall.get(kind) + 0.1);
    }
  }

  @Test
  void segmentsThatAreMuchDeadAreRebuiltWithTheirParametersEvenWithoutNewRows() {
    List<Kind> kinds = List.of(Kind.BTREE, Kind.FULL_TEXT, Kind.IVF_HNSW_SQ, Kind.IVF_PQ);
    Path table = folder.resolve("t.lance");
    LanceJudge judge = Tables.indexed(table, kinds, false).delete("id % 10 = 0");
    Answers answers = new Answers(table);
    List<JsonNode> before = kinds.stream().map(kind -> parameters(answers, kind)).toList();
    JsonNode centroids = centroids(answers, Kind.IVF_PQ, 0);
    assertThat(Calls.on(table).index())
        .extracting(IndexReport.Index::action)
        .containsOnly(UP_TO_DATE);
    judge.delete("id % 2 = 0");

    assertThat(Calls.on(table).index())
        .extracting(IndexReport.Index::action, IndexReport.Index::rows, IndexReport.Index::detail)
        .containsOnly(tuple(FOLDED, 0L, "replaces 1 segment of 600 live rows"));

    assertThat(kinds.stream().map(kind -> parameters(answers, kind)))
        .containsExactlyElementsOf(before);
    assertThat(centroids(answers, Kind.IVF_PQ, 0)).isEqualTo(centroids);
    assertThat(Calls.on(table).index())
        .extracting(IndexReport.Index::action)
        .containsOnly(UP_TO_DATE);
    answers.assertCurrentAndRight(kinds);
  }

  @Test
  void aSecondFoldTakesInTheFirstOnesSegment() {
    List<Kind> kinds = List.of(Kind.BITMAP, Kind.IVF_FLAT);
    Path table = folder.resolve("t.lance");
    LanceJudge judge = Tables.behind(table, kinds, false);
    Calls.on(table).index();
    judge.append(Rows.of(kinds, 5000, 50));

    assertThat(Calls.on(table).index())
        .extracting(IndexReport.Index::rows, IndexReport.Index::detail)
        .containsOnly(tuple(50L, "replaces 1 segment of 144 live rows"));

    assertThat(Tables.segments(table)).hasSize(2 * kinds.size());
    new Answers(table).assertCurrentAndRight(kinds);
  }

  private static JsonNode centroids(Answers answers, Kind kind, int segment) {
    JsonNode centroids = answers.statistics(kind.column()).at("/indices/" + segment + "/centroids");
    assertThat(centroids).hasSize(Kind.PARTITIONS);
    return centroids;
  }

  /** Lance's statistics of the first segment, less all that depends on the rows. */
  private static JsonNode parameters(Answers answers, Kind kind) {
    ObjectNode segment = (ObjectNode) answers.statistics(kind.column()).at("/indices/0");
    if (segment.get("sub_index") instanceof ObjectNode inner) {
      inner.remove(List.of("bounds", "entry_point", "level_offsets"));
    }
    return segment.retain(
        "index_type",
        "metric_type",
        "num_partitions",
        "sub_index",
        "params",
        "rows_per_zone",
        "number_of_items",
        "probability");
  }
}

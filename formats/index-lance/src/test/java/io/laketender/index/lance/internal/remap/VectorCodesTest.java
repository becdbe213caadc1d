package io.laketender.index.lance.internal.remap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.laketender.table.lance.index.TableIndexes;
import io.laketender.testsupport.lance.LanceJudge;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.lance.ipc.Query;

/** Dropping rows rearranges a partition's codes, and each must stay with its own row. */
class VectorCodesTest {
  @TempDir Path folder;

  // Lance rounds its RQ distances in whole blocks, and not in the rest of a partition.
  @ParameterizedTest
  @CsvSource({"uncoded, 0.001", "sq, 0.001", "pq, 0.001", "rq, 1"})
  void everyRowThatRemainsIsAsFarFromAQueryAsBefore(String column, float tolerance) {
    Path table = folder.resolve("t.lance");
    LanceJudge lance = LanceJudge.of(table).create("2.1", Corpus.rows(0, 1000));
    Corpus.index(lance, column);
    Map<Long, Float> before = distances(lance, column);
    lance.delete("id % 5 = 0");

    Runs.LOCAL.compact(table);

    assertThat(distances(lance, column))
        .hasSize(800)
        .allSatisfy(
            (id, distance) -> assertThat(distance).isCloseTo(before.get(id), within(tolerance)));
    TableIndexes indexes = Runs.indexes(table);
    assertThat(indexes.coverage(indexes.segments().get(0))).containsExactly(1);
  }

  private static Map<Long, Float> distances(LanceJudge lance, String column) {
    Query all =
        new Query.Builder()
            .setColumn(column)
            .setKey(Corpus.vector(-1))
            .setK(1000)
            .setNprobes(4)
            .setUseIndex(true)
            .build();
    return lance.scan(scan -> scan.columns(List.of("id", "_distance")).nearest(all)).stream()
        .collect(
            Collectors.toMap(row -> (Long) row.get(0), row -> ((Number) row.get(1)).floatValue()));
  }
}

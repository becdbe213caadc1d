package io.laketender.index.lance.internal.fold;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.laketender.testsupport.lance.LanceDbJudge;
import io.laketender.testsupport.lance.LanceJudge;
import io.laketender.testsupport.lance.PlainValues;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.function.LongFunction;
import org.lance.Dataset;
import org.lance.index.DistanceType;
import org.lance.ipc.FullTextQuery;
import org.lance.ipc.LanceScanner;
import org.lance.ipc.Query;
import org.lance.ipc.ScanOptions;

/** What real Lance answers through the indexes of a table of {@link Rows}. */
record Answers(Path table) {
  private static final int QUERIES = 40;
  private static final int NEIGHBOURS = 10;

  /** By lance-core: each index covers every row, and finds what a scan finds. */
  void assertCurrentAndRight(List<Kind> kinds) {
    LanceJudge.of(table)
        .change(
            dataset ->
                kinds.stream()
                    // It takes the addresses in these for row ids, whoever built the index.
                    .filter(
                        kind ->
                            !dataset.hasStableRowIds()
                                || (kind != Kind.ZONE_MAP && kind != Kind.BLOOM_FILTER))
                    .forEach(kind -> assertRight(dataset, kind)));
    for (Kind kind : kinds) {
      assertThat(statistics(kind.column()).path("num_unindexed_rows").asInt(-1))
          .as("%s", kind)
          .isZero();
    }
  }

  /** The same by LanceDB, which also has to use the index. Skips the test if that is absent. */
  void assertCurrentAndRightInLanceDb(List<Kind> kinds) {
    ObjectNode questions = new ObjectMapper().createObjectNode();
    kinds.forEach(kind -> kind.filters().forEach(questions.putArray(kind.column())::add));
    assertThat(askLanceDb(questions.toString())).isEqualTo(kinds.size() + " indexes are right");
  }

  String askLanceDb(String filtersByColumn) {
    try (InputStream script = Answers.class.getResourceAsStream("check-indexes.js")) {
      String body = new String(script.readAllBytes(), StandardCharsets.UTF_8);
      return LanceDbJudge.of(table).run("const filters = " + filtersByColumn + ";\n" + body).text();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  JsonNode statistics(String index) {
    return new ObjectMapper()
        .valueToTree(LanceJudge.of(table).read(dataset -> dataset.getIndexStatistics(index)));
  }

  /** The share of the true neighbours that the index finds, without refining. */
  double recall(Kind kind, LongFunction<float[]> vectors) {
    return LanceJudge.of(table)
        .read(
            dataset -> {
              long found = 0;
              for (long query = 0; query < QUERIES; query++) {
                float[] key = vectors.apply(1_000_000 + query);
                List<Object> exact = nearest(dataset, kind, key, false);
                found += nearest(dataset, kind, key, true).stream().filter(exact::contains).count();
              }
              return (double) found / (QUERIES * NEIGHBOURS);
            });
  }

  private static void assertRight(Dataset dataset, Kind kind) {
    kind.filters()
        .forEach(
            filter ->
                assertThat(ids(dataset, new ScanOptions.Builder().filter(filter)))
                    .as(filter)
                    .isNotEmpty()
                    .containsExactlyInAnyOrderElementsOf(scanned(dataset, filter)));
    if (kind == Kind.FULL_TEXT) {
      FullTextQuery phrase = FullTextQuery.phrase("birch running", kind.column());
      assertThat(ids(dataset, new ScanOptions.Builder().fullTextQuery(phrase)))
          .isNotEmpty()
          .containsExactlyInAnyOrderElementsOf(scanned(dataset, kind.column() + " LIKE 'birch %'"));
    }
    if (kind == Kind.IVF_FLAT) {
      for (long seed = 0; seed < 8; seed++) {
        assertThat(nearest(dataset, kind, Rows.vector(seed), true))
            .isEqualTo(nearest(dataset, kind, Rows.vector(seed), false));
      }
    }
  }

  private static List<Object> scanned(Dataset dataset, String filter) {
    return ids(dataset, new ScanOptions.Builder().filter(filter).useScalarIndex(false));
  }

  private static List<Object> nearest(Dataset dataset, Kind kind, float[] key, boolean byIndex) {
    Query query =
        new Query.Builder()
            .setColumn(kind.column())
            .setKey(key)
            .setK(NEIGHBOURS)
            .setEf(100)
            .setNprobes(Kind.PARTITIONS)
            .setDistanceType(kind == Kind.IVF_FLAT ? DistanceType.Cosine : DistanceType.L2)
            .setUseIndex(byIndex)
            .build();
    return ids(dataset, new ScanOptions.Builder().nearest(query));
  }

  private static List<Object> ids(Dataset dataset, ScanOptions.Builder query) {
    try (LanceScanner scanner = dataset.newScan(query.columns(List.of("id")).build())) {
      return PlainValues.rows(scanner.scanBatches()).stream().map(row -> row.get(0)).toList();
    } catch (Exception e) {
      throw new AssertionError("Lance cannot answer: " + e.getMessage(), e);
    }
  }
}

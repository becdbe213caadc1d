package io.laketender.table.lance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.Laketender;
import io.laketender.core.InvalidOptionException;
import io.laketender.core.Maintenance;
import io.laketender.core.plan.Fragment;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.report.KeySpread;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceFixtures;
import io.laketender.testsupport.lance.LanceJudge;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.lance.Dataset;
import org.lance.WriteParams;

/** Sorting and clustering, judged by Lance. */
class OrderTest {
  private static final Schema POINTS =
      new Schema(
          Stream.of("id", "x", "y")
              .map(name -> Field.nullable(name, MinorType.BIGINT.getType()))
              .toList());

  @TempDir Path folder;

  /** With little memory, so that every type passes through the spill files too. */
  @ParameterizedTest
  @MethodSource("io.laketender.table.lance.FixturesTest#fixtures")
  void everyKindOfTableKeepsItsRows(String fixture) {
    Path table = LanceFixtures.copy(fixture, folder);
    LanceJudge lance = LanceJudge.of(table);
    List<List<Object>> rows = Tables.byId(lance.scanAndTake());

    CompactionReport report = compactWithin(8 << 10, table, "sort_by=id desc", "check_rows=true");

    assertThat(Tables.byId(lance.scanAndTake())).isEqualTo(rows);
    if (report.blocked().isEmpty() && lance.<List<String>>read(Dataset::listIndexes).isEmpty()) {
      assertThat(lance.scan())
          .extracting(row -> (Long) row.get(0))
          .isSortedAccordingTo(Comparator.reverseOrder());
    }
    assertThat(Runs.LOCAL.plan(table, "sort_by=id desc")).isEmpty();
  }

  @Test
  void sortsByEachKeyInTurnAcrossFragmentsAndKeepsStableRowIds() {
    Path table = folder.resolve("t.lance");
    Object[] names = {null, "", "a", "a\0", "a\0b", "ab", "é"};
    Object[] scores = {null, Double.NEGATIVE_INFINITY, -2.5, -0.0, 0.0, 1e-9, Double.NaN};
    Random random = new Random(1);
    Batches rows =
        Batches.of(
            Batches.SAMPLE_SCHEMA,
            LongStream.range(-10_000, 10_000).toArray(),
            id -> new Object[] {id, names[random.nextInt(7)], scores[random.nextInt(7)]});
    LanceJudge lance =
        LanceJudge.of(table)
            .write(rows, writer -> writer.enableStableRowIds(true).maxRowsPerFile(3000))
            .delete("id % 9 = 0");
    Comparator<List<Object>> order =
        Comparator.<List<Object>, String>comparing(
                row -> (String) row.get(1), Comparator.nullsFirst(Comparator.naturalOrder()))
            .thenComparing(
                row -> (Double) row.get(2), Comparator.nullsLast(Comparator.reverseOrder()));
    List<List<Object>> expected =
        lance.scan(scan -> scan.withRowId(true)).stream().sorted(order).toList();

    compactWithin(
        16 << 10, table, "sort_by=name nulls first, score desc", "target_rows_per_fragment=4000");

    assertThat(lance.fragmentRows()).hasSize(4);
    assertThat(lance.scan(scan -> scan.withRowId(true))).isEqualTo(expected);
    assertThat(lance.delete("id < 0").scan()).hasSize(8888);
    assertThat(folder.resolve("scratch")).isEmptyDirectory();
  }

  @Test
  void aPointFilterOnEitherOfTwoSkewedKeysReadsAtMostAQuarterOfTheFragments() {
    Path table = folder.resolve("t.lance");
    LanceJudge lance =
        LanceJudge.of(table).write(points(0, 32_000), writer -> writer.maxRowsPerFile(1000));
    Runs.LOCAL.configure(
        table,
        Map.of(
            "laketender.cluster_by", "x,y", "lance.compaction.target_rows_per_fragment", "1000"));
    assertThat(spreads(table)).allMatch(spread -> spread.most() == 32);

    Runs.LOCAL.compact(table, "check_rows=true");

    List<List<Object>> rows = lance.scan();
    assertThat(lance.fragmentRows()).hasSize(32);
    for (int key = 1; key <= 2; key++) {
      List<LongSummaryStatistics> ranges = new ArrayList<>();
      Iterator<List<Object>> rest = rows.iterator();
      int column = key;
      lance
          .fragmentRows()
          .forEach(
              count ->
                  ranges.add(
                      LongStream.generate(() -> (Long) rest.next().get(column))
                          .limit(count)
                          .summaryStatistics()));
      assertThat(rows)
          .allMatch(
              row ->
                  ranges.stream()
                          .filter(
                              range ->
                                  range.getMin() <= (Long) row.get(column)
                                      && (Long) row.get(column) <= range.getMax())
                          .count()
                      <= 8);
    }
    assertThat(spreads(table)).hasSize(2).allMatch(spread -> spread.most() <= 8);
    assertThat(Runs.LOCAL.plan(table)).isEmpty();
    lance.append(points(32_000, 10));
    assertThat(Runs.LOCAL.plan(table)).extracting(List::size).containsExactly(1);
  }

  @Test
  void rowsThatComeInOrderLeaveTheEarlierOnesAlone() {
    Path table = folder.resolve("t.lance");
    LanceJudge lance =
        LanceJudge.of(table).write(points(0, 2000), writer -> writer.maxRowsPerFile(500));
    String[] settings = {"sort_by=id", "target_rows_per_fragment=1000"};
    Runs.LOCAL.compact(table, settings);
    int fragments = lance.fragmentRows().size();

    lance.write(
        points(2000, 3000),
        writer -> writer.mode(WriteParams.WriteMode.APPEND).maxRowsPerFile(1000));

    assertThat(Runs.LOCAL.compact(table, settings).rewrites())
        .flatExtracting(CompactionReport.Rewrite::sources)
        .hasSize(3);
    assertThat(lance.fragmentRows()).hasSize(fragments + 3);
    assertThat(lance.scan()).extracting(row -> (Long) row.get(0)).isSorted();
  }

  @ParameterizedTest
  @CsvSource({"nosuch, has no column 'nosuch'", "vector, cannot be ordered by 'vector'"})
  void aBadKeyIsRefusedByNameBeforeAnythingIsWritten(String key, String message) {
    Path table = LanceFixtures.copy("index_ivf_pq", folder);
    Map<String, Long> files = Tables.files(table);

    assertThatThrownBy(() -> Runs.LOCAL.optimize(table, "sort_by=" + key, "older_than=0"))
        .isInstanceOf(InvalidOptionException.class)
        .hasMessageContaining(message);
    assertThatThrownBy(() -> Runs.LOCAL.configure(table, Map.of("laketender.sort_by", key)))
        .hasMessageContaining(message);

    assertThat(Tables.files(table)).isEqualTo(files);
  }

  @Test
  void aDroppedColumnIsReclaimedAndAFullFragmentIsRewrittenOnlyIfAsked() {
    Path table = folder.resolve("t.lance");
    LanceJudge lance =
        LanceJudge.of(table)
            .create("2.1", points(0, 5000))
            .change(dataset -> dataset.dropColumns(List.of("x", "y")));
    List<List<Object>> rows = lance.scan();
    Fragment before = Runs.LOCAL.compact(table).rewrites().get(0).sources().get(0);

    assertThat(before.droppedBytes()).isGreaterThan(before.bytes() / 2);
    assertThat(Runs.LOCAL.plan(table)).isEmpty();
    assertThat(Runs.LOCAL.optimize(table, "rewrite_all=true").compaction().bytesAdded())
        .isPositive()
        .isLessThan(before.bytes() / 2);
    assertThat(lance.scan()).isEqualTo(rows);
  }

  private CompactionReport compactWithin(long memory, Path table, String... settings) {
    try (Laketender tender =
        Laketender.builder()
            .fsync(false)
            .memoryLimit(memory)
            .temporaryFolder(folder.resolve("scratch"))
            .build()) {
      CompactionReport report = tender.open(table.toString()).compact(Runs.options(settings));
      report.requireSuccess();
      return report;
    }
  }

  private static List<KeySpread> spreads(Path table) {
    return Runs.LOCAL.call(table, Maintenance::inspect).tables().get(0).keys();
  }

  private static Batches points(long firstId, int rows) {
    Random random = new Random(firstId);
    return Batches.of(
        POINTS,
        LongStream.range(firstId, firstId + rows).toArray(),
        id -> new Object[] {id, random.nextLong(), (long) Math.exp(10 + 30 * random.nextDouble())});
  }
}

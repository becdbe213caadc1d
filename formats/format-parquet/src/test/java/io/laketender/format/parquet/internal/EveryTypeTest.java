package io.laketender.format.parquet.internal;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.format.parquet.internal.model.Column;
import io.laketender.format.parquet.internal.model.ColumnStatistics;
import io.laketender.format.parquet.internal.model.DataFile;
import io.laketender.format.parquet.internal.model.Rewrite;
import io.laketender.format.parquet.internal.model.SortKey;
import io.laketender.format.parquet.internal.model.WriteOptions;
import io.laketender.format.parquet.internal.model.WrittenFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every type through every path, with DuckDB as the judge of values and statistics. */
class EveryTypeTest {
  /** A type, and its values as SQL over the row number {@code i} and its hash {@code h}. */
  private static final List<List<String>> SCALARS =
      """
      boolean        | h % 2 = 0
      int8           | ((h % 256)::INT - 128)::TINYINT
      int16          | ((h % 65536)::INT - 32768)::SMALLINT
      int32          | ((h % 4294967296)::BIGINT - 2147483648)::INT
      int64          | (h::HUGEINT - 9223372036854775808)::BIGINT
      uint8          | (h % 256)::UTINYINT
      uint16         | (h % 65536)::USMALLINT
      uint32         | (h % 4294967296)::UINTEGER
      uint64         | h
      int128         | (h % 1000000)::HUGEINT - 500000
      float32        | ((h % 2001)::INT - 1000)::FLOAT / 7e9::FLOAT
      float64        | CASE WHEN i = 4500 THEN 'NaN'::DOUBLE ELSE (h::DOUBLE - 9e18) * 1e80 END
      float64        | ['-inf', '-0.0', 'inf'][(h % 3)::INT + 1]::DOUBLE
      decimal(4,1)   | (((h % 19999)::INT - 9999) / 10)::DECIMAL(4,1)
      decimal(18,6)  | (((h % 1999999)::INT - 999999) / 8)::DECIMAL(18,6)
      decimal(38,10) | (h::HUGEINT - 9223372036854775808)::DECIMAL(38,10)
      date           | DATE '1970-01-01' + ((h % 4000000)::INT - 1000000)
      date           | ['-infinity', '2024-02-29', 'infinity'][(h % 3)::INT + 1]::DATE
      time           | TIME '00:00:00' + to_microseconds((h % 86400000000)::BIGINT)
      timetz         | (TIME '00:00:00' + to_seconds(h % 86400))::TIMETZ
      timestamp      | make_timestamp((h % 200000000000000000)::BIGINT - 100000000000000000)
      timestamp_s    | make_timestamp(((h % 20000)::BIGINT - 10000) * 1000000)::TIMESTAMP_S
      timestamp_ms   | make_timestamp(((h % 2000000)::BIGINT - 1000000) * 1000)::TIMESTAMP_MS
      timestamp_ns   | make_timestamp_ns((h % 2000000000000)::BIGINT - 1000000000000)
      timestamptz    | make_timestamp((h % 2000000000000)::BIGINT)::TIMESTAMPTZ
      interval       | to_days((h % 50)::INT) + to_seconds(h % 1000)
      varchar        | ['', 'é', '😀', 'ｚ', 'plain'][(h % 5)::INT + 1]
      varchar        | md5(h::VARCHAR)
      json           | ('[' || h % 9 || ']')::JSON
      blob           | unhex(md5(h::VARCHAR))
      uuid           | md5(h::VARCHAR)::UUID
      int32          | NULL::INT
      """
          .lines()
          .map(line -> List.of(line.split(" +\\| ", 2)))
          .toList();

  private static final Set<String> UNBOUNDED = Set.of("int128", "timetz", "interval");
  private static final int FIRST_NESTED = SCALARS.size() + 1;
  private static final String NESTED =
      """
      CASE WHEN h % 11 > 0 THEN [nullif(x, 2)::INT FOR x IN range((h % 5)::INT)] END AS numbers,
      [CASE WHEN x <> 1 THEN {'name': nullif(x + i, 7)::VARCHAR} END FOR x IN range((h % 4)::INT)] AS people,
      CASE WHEN h % 13 > 0 THEN MAP {'k': nullif(i, 3), 'k' || i: 1} END AS pairs\
      """;

  /** For each nested leaf: its entries in one row, as a list. */
  private static final List<String> NESTED_LEAVES =
      List.of(
          "numbers", "[person.name FOR person IN people]", "map_keys(pairs)", "map_values(pairs)");

  @TempDir Path folder;
  private Bench bench;

  @BeforeEach
  void open() {
    bench = new Bench(folder);
  }

  @AfterEach
  void close() {
    bench.close();
  }

  @ParameterizedTest(name = "{0} V{1} to {2} V{3}")
  @CsvSource({
    "snappy, 1, snappy, 1, true",
    "zstd, 2, zstd, 2, true",
    "gzip, 2, lz4, 1, true",
    "lz4, 1, gzip, 2, true",
    "uncompressed, 1, uncompressed, 1, true",
    "brotli, 1, zstd, 2, false"
  })
  void mergesLargeAndTinyFiles(
      String from, int fromVersion, String to, int toVersion, boolean fast) {
    String written =
        "FIELD_IDS 'auto', COMPRESSION %s, PARQUET_VERSION V%d".formatted(from, fromVersion);
    int[] edges = {0, 1, 40, 700, 4700, 4703, 6000};
    DataFile[] inputs =
        IntStream.range(1, edges.length)
            .mapToObj(index -> bench.append(select(edges[index - 1], edges[index]), written))
            .toArray(DataFile[]::new);

    WrittenFile merged =
        bench.merge(
            bench.layout(columns(), new WriteOptions(to, null, toVersion, 6144, null, 1L << 29)),
            inputs);

    assertThat(bench.usedFastPath(merged)).isEqualTo(fast);
    assertHolds(merged, select(0, 6000), "_ducklake_internal_snapshot_id");
  }

  @ParameterizedTest
  @CsvSource({"false, 128000000", "false, 4000000", "true, 128000000"})
  void dropsDeletedRows(boolean sorted, long memory) {
    bench.memoryLimit = memory;
    Random random = new Random(7);
    long[] deleted =
        LongStream.range(0, 5000).filter(row -> row < 2100 || random.nextInt(4) == 0).toArray();
    DataFile input =
        Bench.without(
            bench.append(select(0, 5000), "FIELD_IDS 'auto', ROW_GROUP_SIZE 2048"),
            LongStream.of(deleted));
    SortKey[] keys = sorted ? new SortKey[] {new SortKey("i", false, false)} : new SortKey[0];

    List<WrittenFile> written =
        bench.rewrite(
            Rewrite.Kind.DROP_DELETED,
            bench.layout(columns(), WriteOptions.defaults(), keys),
            List.of(input));

    assertThat(written).hasSize(1);
    assertThat(bench.usedFastPath(written.get(0))).isEqualTo(!sorted);
    assertHolds(
        written.get(0),
        "FROM (%s) WHERE NOT list_contains(%s, i)"
            .formatted(select(0, 5000), Arrays.toString(deleted)),
        "_ducklake_internal_row_id");
    assertThat(
            bench.value(
                "SELECT bool_and(i = _ducklake_internal_row_id) FROM "
                    + Bench.scan(written.get(0))))
        .isEqualTo("true");
  }

  private void assertHolds(WrittenFile file, String expected, String embedded) {
    String actual =
        "SELECT * EXCLUDE (%s) REPLACE (c9::HUGEINT AS c9, c21::TIMESTAMP_S AS c21, c22::TIMESTAMP_MS AS c22) FROM %s"
            .formatted(embedded, Bench.scan(file));
    assertThat(bench.query("SELECT row::VARCHAR FROM (%s) AS row".formatted(actual)))
        .isEqualTo(bench.query("SELECT row::VARCHAR FROM (%s) AS row".formatted(expected)));
    bench.query("CREATE TABLE expected AS " + expected);
    List<Column> leaves = columns().stream().flatMap(Column::leaves).toList();
    assertThat(file.statistics())
        .extracting(ColumnStatistics::columnId)
        .isEqualTo(leaves.stream().map(Column::id).toList());
    for (int index = 1; index < leaves.size(); index++) {
      String values =
          index < FIRST_NESTED
              ? "c" + (index - 1)
              : "unnest(if(len(%1$s) > 0, %1$s, [NULL]))"
                  .formatted(NESTED_LEAVES.get(index - FIRST_NESTED));
      assertDescribes(file.statistics().get(index), leaves.get(index), values);
      if (index < FIRST_NESTED) {
        assertFiltersFindExtremes(file, leaves.get(index));
      }
    }
  }

  /** A filter skips row groups by the footer's bounds and Bloom filters. */
  private void assertFiltersFindExtremes(WrittenFile file, Column leaf) {
    for (String extreme :
        bench.query(
            "SELECT unnest([min(%s), max(%1$s)])::VARCHAR FROM expected HAVING count(%1$s) > 0"
                .formatted(leaf.name()))) {
      String count = "SELECT count(*) FROM %s WHERE " + leaf.name() + " = '" + extreme + "'";
      assertThat(bench.value(count.formatted(Bench.scan(file))))
          .as(count)
          .isEqualTo(bench.value(count.formatted("expected")));
    }
  }

  private void assertDescribes(ColumnStatistics statistics, Column leaf, String values) {
    boolean isFloat = leaf.type().startsWith("float");
    String bound =
        UNBOUNDED.contains(leaf.type())
            ? "NULL"
            : switch (leaf.type()) {
              case "boolean" -> "%s(v)::INT";
              case "blob" -> "hex(%s(v))";
              case "float32", "float64" -> "%s(v) FILTER (NOT isnan(v))";
              default -> "%s(v)";
            };
    String sql =
        "SELECT count(v), count(*) - count(v), (%s)::VARCHAR, (%s)::VARCHAR, %s FROM (SELECT %s AS v FROM expected)"
            .formatted(
                bound.formatted("min"),
                bound.formatted("max"),
                isFloat ? "bool_or(isnan(v))" : "NULL",
                values);
    assertThat(
            "%d|%d|%s|%s|%s"
                .formatted(
                    statistics.valueCount(),
                    statistics.nullCount(),
                    statistics.min(),
                    statistics.max(),
                    statistics.containsNan()))
        .as(leaf.toString())
        .isEqualTo(bench.value(sql));
  }

  private static String select(int from, int to) {
    String scalars =
        IntStream.range(0, SCALARS.size())
            .mapToObj(
                index ->
                    "CASE WHEN hash(i, %d) %% 9 > 0 OR i = 4500 THEN %s END AS c%1$d"
                        .formatted(index, SCALARS.get(index).get(1)))
            .collect(joining(", "));
    return "SELECT i, %s, %s FROM (SELECT i, hash(i) AS h FROM range(%d, %d) AS numbers(i))"
        .formatted(scalars, NESTED, from, to);
  }

  private static List<Column> columns() {
    List<Column> columns = new ArrayList<>(List.of(Column.of(0, "i", "int64")));
    SCALARS.forEach(
        scalar ->
            columns.add(Column.of(columns.size(), "c" + (columns.size() - 1), scalar.get(0))));
    int id = FIRST_NESTED;
    columns.add(Column.of(id, "numbers", "list", Column.of(id + 1, "element", "int32")));
    columns.add(
        Column.of(
            id + 2,
            "people",
            "list",
            Column.of(id + 3, "element", "struct", Column.of(id + 4, "name", "varchar"))));
    columns.add(
        Column.of(
            id + 5,
            "pairs",
            "map",
            Column.of(id + 6, "key", "varchar"),
            Column.of(id + 7, "value", "int64")));
    return columns;
  }
}

package io.laketender.format.parquet.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.format.parquet.internal.model.Column;
import io.laketender.format.parquet.internal.model.ColumnStatistics;
import io.laketender.format.parquet.internal.model.DataFile;
import io.laketender.format.parquet.internal.model.Rewrite;
import io.laketender.format.parquet.internal.model.SortKey;
import io.laketender.format.parquet.internal.model.WriteOptions;
import io.laketender.format.parquet.internal.model.WrittenFile;
import io.laketender.testkit.CountingStore;
import io.laketender.testkit.InMemoryStore;
import io.laketender.testkit.Operation;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChunkRewriteTest {
  private static final List<Column> COLUMNS =
      List.of(
          Column.of(0, "id", "int64"),
          Column.of(1, "kind", "varchar"),
          Column.of(2, "text", "varchar"));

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

  @Test
  void copiesLargeRowGroupsAsTheyAreWithOneRead() {
    List<DataFile> inputs = List.of(events(0, 70_000), events(70_000, 140_000));
    CountingStore store = new CountingStore(bench.store);
    bench.store = store;

    WrittenFile merged =
        bench.files.rewrite(new Rewrite(Rewrite.Kind.MERGE, bench.layout(COLUMNS), inputs)).get(0);

    assertThat(store.bytes(Operation.READ)).isLessThan(merged.sizeBytes() * 101 / 100);
    String sizes = "SELECT total_compressed_size FROM parquet_metadata([%s]) WHERE column_id < 3";
    assertThat(bench.query(sizes.formatted("'" + merged.location() + "'")))
        .isEqualTo(
            bench.query(
                sizes.formatted(
                    inputs.stream()
                        .map(input -> "'" + input.location() + "'")
                        .collect(joining(",")))));
    assertThat(merged.rowIdStart()).isZero();
    assertThat(bench.advanced).hasValue(140_000);
    assertThat(
            bench.query(
                "SELECT _ducklake_internal_snapshot_id, min(id), count(*), bool_and(text = md5(id::VARCHAR)) FROM %s GROUP BY 1 ORDER BY 1"
                    .formatted(Bench.scan(merged))))
        .containsExactly("1|0|70000|true", "2|70000|70000|true");
  }

  @Test
  void joinsTinyRowGroupsIntoFullOnes() {
    DataFile[] inputs =
        IntStream.range(0, 25)
            .mapToObj(file -> events(file * 400, file * 400 + 400))
            .toArray(DataFile[]::new);

    WrittenFile merged = bench.merge(bench.layout(COLUMNS, options(4096, 1L << 29)), inputs);

    assertThat(bench.rowGroupRows(merged)).containsExactly("4000", "4000", "2000");
    assertThat(
            bench.query(
                "SELECT DISTINCT path_in_schema FROM parquet_metadata('%s') WHERE encodings LIKE '%%DICTIONARY%%' ORDER BY 1"
                    .formatted(merged.location())))
        .containsExactly("_ducklake_internal_snapshot_id", "kind");
  }

  @ParameterizedTest
  @ValueSource(ints = {500, 70_000})
  void keepsBloomFiltersThatExcludeOnlyAbsentValues(int rows) {
    WrittenFile merged =
        bench.merge(bench.layout(COLUMNS), events(0, rows), events(rows, 2 * rows));

    String probe =
        "SELECT DISTINCT bloom_filter_excludes FROM parquet_bloom_probe('"
            + merged.location()
            + "', '%s', %s)";
    assertThat(bench.query(probe.formatted("kind", "'kind3'"))).containsExactly("false");
    assertThat(bench.query(probe.formatted("kind", "'kind33'"))).containsExactly("true");
    assertThat(
            bench.value(
                "SELECT count(*) FROM %s WHERE _ducklake_internal_snapshot_id = 2"
                    .formatted(Bench.scan(merged))))
        .isEqualTo(Integer.toString(rows));
  }

  @Test
  void embedsRowIdsWhenInputsLeaveAGap() {
    DataFile first = events(0, 2);
    events(2, 4);

    WrittenFile merged = bench.merge(bench.layout(COLUMNS), first, events(4, 5));

    assertThat(merged.rowIdStart()).isNull();
    assertThat(ids(merged)).containsExactly("0|0|1", "1|1|1", "4|4|3");
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 70_000})
  void keepsEmbeddedIdsOfInputsThatOnlyLookConsecutive(int rows) {
    DataFile updated =
        bench.append(
            "SELECT range AS id, 'k' AS kind, 't' AS text, 900000 - range AS _ducklake_internal_row_id FROM range(%d)"
                .formatted(rows),
            "FIELD_IDS {id: 0, kind: 1, text: 2, _ducklake_internal_row_id: 2147483540}");
    WrittenFile once = bench.merge(bench.layout(COLUMNS), updated, events(rows, rows + 1));

    WrittenFile twice =
        bench.merge(bench.layout(COLUMNS), Bench.asInput(once, 1), events(rows + 1, rows + 2));

    assertThat(bench.usedFastPath(twice)).isTrue();
    assertThat(ids(twice))
        .startsWith("0|900000|1", "1|899999|1")
        .endsWith("%d|%1$d|2".formatted(rows), "%d|%1$d|3".formatted(rows + 1));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void splitsARewriteAtTheTargetSize(boolean sorted) {
    DataFile input = Bench.without(events(0, 100_000), LongStream.of(5));
    SortKey[] keys = sorted ? new SortKey[] {new SortKey("id", true, false)} : new SortKey[0];

    List<WrittenFile> written =
        bench.rewrite(
            Rewrite.Kind.DROP_DELETED,
            bench.layout(COLUMNS, options(122_880, 1_000_000), keys),
            List.of(input));

    assertThat(written)
        .hasSizeBetween(4, 6)
        .allSatisfy(file -> assertThat(file.sizeBytes()).isLessThanOrEqualTo(1_000_000));
  }

  @ParameterizedTest(name = "{0} in {1} bytes")
  @CsvSource({
    "x + range / 1e5, 128000000",
    "x + range / 1e5, 1",
    "(x + range // 2000)::DOUBLE, 128000000",
    "(x + range // 2000)::DOUBLE, 1",
    "'if(range > 8500, x, NULL)::DOUBLE', 1"
  })
  void filtersListsOfManyPagesWhateverTheMemory(String element, long memory) {
    bench.memoryLimit = memory;
    List<Column> columns =
        List.of(
            Column.of(0, "vector", "list", Column.of(1, "element", "float64")),
            Column.of(2, "text", "varchar"));
    DataFile input =
        bench.append(
            "SELECT [nullif(%s, 3) FOR x IN range(range %% 150)] AS vector, repeat(md5(range::VARCHAR), 9) AS text FROM range(9000)"
                .formatted(element));

    WrittenFile written =
        bench
            .rewrite(
                Rewrite.Kind.DROP_DELETED,
                bench.layout(columns),
                List.of(Bench.without(input, LongStream.range(0, 100).map(row -> row * 3))))
            .get(0);

    String digest =
        "SELECT md5(string_agg(vector::VARCHAR || text)), sum(list_count(vector)) FROM ";
    assertThat(bench.usedFastPath(written)).isTrue();
    assertThat(bench.value(digest + Bench.scan(written)))
        .isEqualTo(
            bench.value(
                digest
                    + "'%s' WHERE file_row_number >= 300 OR file_row_number %% 3 > 0"
                        .formatted(input.location())))
        .endsWith("|" + written.statistics().get(0).valueCount());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void reachesFilesOnlyThroughAStoreThatAsksForParallelReads(boolean sorted) throws IOException {
    InMemoryStore memory = new InMemoryStore();
    List<DataFile> inputs = new ArrayList<>();
    for (int file = 0; file < 12; file++) {
      DataFile input = events(file, file + 1);
      Path path = Path.of(input.location().toString());
      memory.putIfAbsent(input.location(), Files.readAllBytes(path));
      Files.delete(path);
      inputs.add(input);
    }
    bench.store =
        (ObjectStore)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {ObjectStore.class},
                (proxy, method, arguments) ->
                    method.getName().equals("parallelism") ? 4 : method.invoke(memory, arguments));
    SortKey[] keys = sorted ? new SortKey[] {new SortKey("id", false, false)} : new SortKey[0];

    WrittenFile merged =
        bench.merge(
            bench.layout(COLUMNS, WriteOptions.defaults(), keys), inputs.toArray(DataFile[]::new));

    Path copy = Files.write(folder.resolve("copy.parquet"), memory.readAll(merged.location()));
    assertThat(bench.query("SELECT id FROM '" + copy + "'"))
        .isEqualTo(IntStream.range(0, 12).mapToObj(Integer::toString).toList());
  }

  @Test
  void writesNothingWhenNoRowSurvives() {
    DataFile input = Bench.without(events(0, 3), LongStream.range(0, 3));

    assertThat(bench.rewrite(Rewrite.Kind.DROP_DELETED, bench.layout(COLUMNS), List.of(input)))
        .isEmpty();
  }

  @Test
  void joinsOnlyAsManyWideRowsAsFitInMemory() {
    bench.memoryLimit = 8 << 20;
    DataFile[] inputs =
        IntStream.range(0, 12)
            .mapToObj(
                file ->
                    bench.append(
                        "SELECT range AS id, 'k' AS kind, repeat(md5(range::VARCHAR), 4000) AS text"
                            + " FROM range(3)"))
            .toArray(DataFile[]::new);

    WrittenFile merged = bench.merge(bench.layout(COLUMNS), inputs);

    assertThat(bench.usedFastPath(merged)).isTrue();
    assertThat(bench.rowGroupRows(merged)).containsExactly("12", "12", "12");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a", "é", "😀", "\u007f", "\u00bf"})
  void cutsLongBoundsSoThatTheyStillEncloseTheValues(String character) {
    String select =
        "SELECT 1::BIGINT AS id, 'k' AS kind, 'x' || repeat('%s', 300) AS text"
            .formatted(character);

    WrittenFile merged =
        bench.merge(bench.layout(COLUMNS), bench.append(select), bench.append(select));

    ColumnStatistics text = merged.statistics().get(2);
    assertThat(text.max().getBytes(UTF_8)).hasSizeLessThanOrEqualTo(256);
    assertThat(
            bench.value(
                "SELECT count(*) FROM %s WHERE text > '%s' AND text < '%s'"
                    .formatted(Bench.scan(merged), text.min(), text.max())))
        .isEqualTo("2");
  }

  @Test
  void refusesAnInputWithOtherRowsThanTheCatalogSays() {
    DataFile file = events(0, 3);
    DataFile miscounted =
        new DataFile(file.location(), file.sizeBytes(), 4, 0L, 1, null, null, List.of());

    assertThatThrownBy(() -> bench.merge(bench.layout(COLUMNS), miscounted))
        .hasMessageContaining(file.location() + " is damaged: it has 3 rows, not 4");
  }

  @Test
  void refusesADeleteBeyondTheLastRow() {
    DataFile file = Bench.without(events(0, 3), LongStream.of(3));

    assertThatThrownBy(
            () -> bench.rewrite(Rewrite.Kind.DROP_DELETED, bench.layout(COLUMNS), List.of(file)))
        .hasMessageContaining("position 3 is deleted, but it has 3 rows");
  }

  @Test
  void namesADamagedInputAndLeavesNothingBehind() throws IOException {
    DataFile[] inputs =
        IntStream.range(0, 9)
            .mapToObj(file -> events(file * 100, file * 100 + 100))
            .toArray(DataFile[]::new);
    Path damaged = Path.of(inputs[5].location().toString());
    byte[] bytes = Files.readAllBytes(damaged);
    Arrays.fill(bytes, 4, 60, (byte) 0xFF);
    Files.write(damaged, bytes);

    assertThatThrownBy(() -> bench.merge(bench.layout(COLUMNS, options(200, 1L << 29)), inputs))
        .hasMessageContaining(damaged + " is damaged: column id cannot be decoded");
    try (Stream<ObjectInfo> left = bench.store.list(Location.of(folder.resolve("output")))) {
      assertThat(left).isEmpty();
    }
  }

  @Test
  void fingerprintsTellAChangedValueARowIdAndASnapshot() {
    DataFile file = events(0, 3);
    DataFile changed =
        bench.append(
            "SELECT * REPLACE (if(id = 1, 'other', kind) AS kind) FROM '%s'"
                .formatted(file.location()));
    Stream<DataFile> variants =
        Stream.of(
            file,
            new DataFile(changed.location(), changed.sizeBytes(), 3, 0L, 1, null, null, List.of()),
            new DataFile(file.location(), file.sizeBytes(), 3, 1L, 1, null, null, List.of()),
            new DataFile(file.location(), file.sizeBytes(), 3, 0L, 2, null, null, List.of()));

    assertThat(
            variants.map(
                variant ->
                    bench.files.fingerprintInputs(
                        new Rewrite(Rewrite.Kind.MERGE, bench.layout(COLUMNS), List.of(variant)))))
        .doesNotHaveDuplicates();
  }

  private DataFile events(int from, int to) {
    return bench.append(
        "SELECT range AS id, 'kind' || range %% 8 AS kind, md5(range::VARCHAR) AS text FROM range(%d, %d)"
            .formatted(from, to));
  }

  private List<String> ids(WrittenFile file) {
    return bench.query(
        "SELECT id, _ducklake_internal_row_id, _ducklake_internal_snapshot_id FROM "
            + Bench.scan(file));
  }

  private static WriteOptions options(long rowGroupRows, long targetFileBytes) {
    return new WriteOptions("snappy", null, 1, rowGroupRows, null, targetFileBytes);
  }
}

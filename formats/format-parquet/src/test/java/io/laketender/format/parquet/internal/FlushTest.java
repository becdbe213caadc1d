package io.laketender.format.parquet.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.storage.Location;
import io.laketender.format.parquet.internal.duckdb.VariantBytes;
import io.laketender.format.parquet.internal.model.Column;
import io.laketender.format.parquet.internal.model.ColumnStatistics;
import io.laketender.format.parquet.internal.model.Deletion;
import io.laketender.format.parquet.internal.model.Flush;
import io.laketender.format.parquet.internal.model.FlushedFile;
import io.laketender.format.parquet.internal.model.InlinedRow;
import io.laketender.format.parquet.internal.model.InlinedRows;
import io.laketender.format.parquet.internal.model.Layout;
import io.laketender.format.parquet.internal.model.PartitionKey;
import io.laketender.format.parquet.internal.model.SortKey;
import io.laketender.format.parquet.internal.model.ValueChangeException;
import io.laketender.format.parquet.internal.model.WriteOptions;
import io.laketender.format.parquet.internal.model.WrittenFile;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FlushTest {
  private static final List<Column> COLUMNS =
      List.of(
          Column.of(1, "id", "int32"), Column.of(2, "k", "varchar"), Column.of(3, "day", "date"));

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
  void writesEndedVersionsTooWithPositionsInSortedOrder() {
    Layout layout = bench.layout(COLUMNS, WriteOptions.defaults(), new SortKey("id", true, false));
    List<InlinedRow> rows =
        List.of(
            row(10, 2, 5L, "1", "old", null),
            row(11, 3, null, "2", "kept", "2024-01-31"),
            row(10, 5, 7L, "3", "new", null));

    FlushedFile flushed =
        bench.files.flush(new Flush(layout, List.of(), true, rows::forEach)).get(0);

    assertThat(bench.rows(flushed.file()))
        .containsExactly("3|new|null|10|5", "2|kept|2024-01-31|11|3", "1|old|null|10|2");
    assertThat(
            List.of(flushed.file().rowIdStart(), flushed.firstSnapshot(), flushed.lastSnapshot()))
        .containsExactly(10L, 2L, 5L);
    assertThat(bench.query("FROM '" + flushed.deletes().location() + "'"))
        .containsExactly(flushed.file().location() + "|0|7", flushed.file().location() + "|2|5");
    assertThat(flushed.liveRows().locate(3, Map.of(10L, 9L, 11L, 8L)))
        .containsExactly(new Deletion(1, 8L));
  }

  @Test
  void writesOneFileForEachPartition() {
    List<PartitionKey> keys =
        List.of(new PartitionKey(2, "identity"), new PartitionKey(3, "month"));
    List<InlinedRow> rows =
        List.of(
            row(0, 1, null, "1", "b/c é", "2024-01-31"),
            row(1, 1, null, "2", null, "2024-02-01"),
            row(2, 1, null, "3", "b/c é", "2023-01-01"));

    List<FlushedFile> flushed =
        bench.files.flush(new Flush(bench.layout(COLUMNS), keys, true, rows::forEach));

    assertThat(flushed)
        .extracting(
            file ->
                file.partitionValues()
                    + " "
                    + file.file().rowCount()
                    + " "
                    + file.file().location().parent().relativeTo(Location.of(folder)))
        .containsExactly(
            "[b/c é, 1] 2 output/k=b%2Fc%20%C3%A9/month=1",
            "[null, 2] 1 output/k=__HIVE_DEFAULT_PARTITION__/month=2");
  }

  /** The hashes are those of the Iceberg specification, which DuckLake follows for these types. */
  @ParameterizedTest
  @CsvSource({
    "int32, 34, 2017239379",
    "date, 2017-11-16, -653330422",
    "time, 22:31:08, -662762989",
    "timestamp, 2017-11-16 22:31:08, -2047944441",
    "timestamptz, 2017-11-16 14:31:08-08, -2047944441",
    "varchar, iceberg, 1210000089",
    "blob, \\x00\\x01\\x02\\x03, -188683207",
    "boolean, true, 1392991556",
    "float32, 1.0, -142385009",
    "float64, -0.0, 1669671676",
    "'decimal(4,2)', 0.34, 2017239379",
    "timestamp_s, 1970-01-01 00:00:34, 2017239379"
  })
  void hashesBucketsAsDuckLakeDoes(String type, String value, int hash) {
    Flush flush =
        new Flush(
            bench.layout(List.of(Column.of(1, "v", type))),
            List.of(new PartitionKey(1, "bucket(1000003)")),
            true,
            List.of(row(0, 1, null, value))::forEach);

    assertThat(bench.files.flush(flush).get(0).partitionValues())
        .containsExactly(Integer.toString((hash & Integer.MAX_VALUE) % 1_000_003));
  }

  @Test
  void keepsBlobsGeometriesAndNestedText() {
    List<Column> columns =
        List.of(
            Column.of(1, "b", "blob"),
            Column.of(2, "g", "geometry"),
            Column.of(3, "l", "list", Column.of(4, "element", "varchar")),
            Column.of(5, "s", "varchar"));
    String point = "0101000000000000000000f03f0000000000000040".replaceAll("..", "\\\\x$0");
    List<InlinedRow> rows =
        List.of(
            row(0, 1, null, "\\x00\\xff", point, "[a, 'NULL', NULL]", "a\0b"),
            row(1, 1, null, "", "POINT (3 4)", "[]", "c"));

    WrittenFile file =
        bench
            .files
            .flush(new Flush(bench.layout(columns), List.of(), true, rows::forEach))
            .get(0)
            .file();

    assertThat(bench.rows(file))
        .containsExactly(
            "\\x00\\xFF|POINT (1 2)|[a, 'NULL', NULL]|a\0b|0|1", "|POINT (3 4)|[]|c|1|1");
    assertThat(file.statistics().get(3).min()).isNull();
  }

  @ParameterizedTest
  @CsvSource({
    "int128, 9007199254740993",
    "uint128, 340282366920938463463374607431768211455",
    "interval, 00:00:00.000001",
    "interval, -1 day",
    "timetz, 01:00:00+02",
    "variant, ''"
  })
  void refusesAValueThatParquetWouldChange(String type, String value) {
    List<Column> columns = List.of(Column.of(1, "id", "int32"), Column.of(2, "v", type));
    List<InlinedRow> rows = List.of(row(0, 1, null, "1", null), row(1, 1, null, "2", value));

    FlushRehearsal rehearsal = new FlushRehearsal(folder, false);
    assertThat(rehearsal.obstacle(Location.of(folder), columns, rows::forEach).orElseThrow())
        .contains(type);
    assertThat(rehearsal.obstacle(Location.of(folder), columns, rows.subList(0, 1)::forEach))
        .isEmpty();
    assertThatThrownBy(
            () ->
                bench.files.flush(
                    new Flush(
                        bench.layout(columns),
                        List.of(new PartitionKey(1, "identity")),
                        true,
                        rows::forEach)))
        .isInstanceOf(ValueChangeException.class)
        .hasMessageContaining(type);
    assertThat(folder.resolve("output")).doesNotExist();
  }

  @Test
  void startsANewFileAtTheTargetSize() {
    Layout layout = bench.layout(COLUMNS, new WriteOptions("snappy", null, 1, 2048, null, 1000));
    InlinedRows rows =
        sink ->
            LongStream.range(0, 5000)
                .forEach(
                    id ->
                        sink.accept(row(id, 1, id == 4100 ? (Long) 2L : null, "" + id, "k", null)));

    List<FlushedFile> flushed = bench.files.flush(new Flush(layout, List.of(), true, rows));

    assertThat(flushed)
        .extracting(file -> file.file().rowIdStart())
        .containsExactly(0L, 2048L, 4096L);
    assertThat(bench.query("SELECT pos FROM '" + flushed.get(2).deletes().location() + "'"))
        .containsExactly("4");
  }

  @ParameterizedTest
  @CsvSource({
    "date, 1969-12-31, epoch_year, -1",
    "date, 2024-02-29, epoch_month, 649",
    "timestamp, 1969-12-31 23:59:59, epoch_day, -1",
    "timestamp, 1969-12-31 23:30:00, epoch_hour, -1",
    "timestamptz, 1970-01-02 01:00:00+02, epoch_day, 0",
    "timestamp_ns, 1970-01-01 00:59:59.999999999, epoch_hour, 0",
    "timestamptz_ns, 1969-12-31 23:59:59.999999999+00, epoch_hour, -1",
    "timestamptz_ns, 2024-01-01 01:00:00.000000001+02, year, 2023"
  })
  void computesCalendarTransformsInUtc(
      String type, String value, String transform, String expected) {
    Flush flush =
        new Flush(
            bench.layout(List.of(Column.of(1, "v", type))),
            List.of(new PartitionKey(1, transform)),
            true,
            List.of(row(0, 1, null, value))::forEach);

    assertThat(bench.files.flush(flush).get(0).file().location().parent().name())
        .isEqualTo(transform + "=" + expected);
  }

  @Test
  void keepsTheTypesWithinAVariant() {
    InlinedRow row = row(0, 1, null, encoded("{'day': DATE '2024-02-29', 'text': '7'}"));
    Layout layout = bench.layout(List.of(Column.of(1, "v", "variant")));

    WrittenFile file =
        bench.files.flush(new Flush(layout, List.of(), true, List.of(row)::forEach)).get(0).file();

    assertThat(
            bench.value(
                "SELECT variant_typeof(v.day), variant_typeof(v.text) FROM " + Bench.scan(file)))
        .isEqualTo("DATE|VARCHAR");
    assertThat(encoded("INTERVAL 1 DAY")).isEmpty();
  }

  @Test
  void flushesAndMergesTheTypesOfDuckDbTwo() {
    List<Column> columns = List.of(Column.of(1, "n", "null"), Column.of(2, "t", "timestamptz_ns"));
    String moment = "2024-01-01 10:00:00.123456789+00";
    Flush flush =
        new Flush(
            bench.layout(columns),
            List.of(),
            true,
            List.of(row(0, 1, null, null, moment))::forEach);
    WrittenFile flushed = bench.files.flush(flush).get(0).file();

    WrittenFile merged = bench.merge(bench.layout(columns), Bench.asInput(flushed, 1));

    assertThat(bench.usedFastPath(merged)).isTrue();
    assertThat(bench.rows(merged)).containsExactly("null|" + moment + "|0|1");
    assertThat(merged.statistics()).extracting(ColumnStatistics::max).containsExactly(null, moment);
  }

  private String encoded(String value) {
    return bench.value(
        "SELECT (%s)::VARCHAR FROM (SELECT (%s)::VARIANT AS v)"
            .formatted(VariantBytes.encode("v"), value));
  }

  private static InlinedRow row(long rowId, long begin, Long end, String... values) {
    return new InlinedRow(rowId, begin, end, Arrays.asList(values));
  }
}

package io.laketender.format.parquet.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.storage.Location;
import io.laketender.format.parquet.internal.model.Column;
import io.laketender.format.parquet.internal.model.ColumnStatistics;
import io.laketender.format.parquet.internal.model.DataFile;
import io.laketender.format.parquet.internal.model.Layout;
import io.laketender.format.parquet.internal.model.NameMapping;
import io.laketender.format.parquet.internal.model.Rewrite;
import io.laketender.format.parquet.internal.model.SortKey;
import io.laketender.format.parquet.internal.model.SortOrder;
import io.laketender.format.parquet.internal.model.ValueChangeException;
import io.laketender.format.parquet.internal.model.WriteOptions;
import io.laketender.format.parquet.internal.model.WrittenFile;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqlRewriteTest {
  private static final Column ID = Column.of(0, "id", "int64");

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
  void sortsByCurrentNamesAndKeepsRowIds() {
    List<Column> written = List.of(ID, Column.of(1, "a", "varchar"));
    List<Column> current = List.of(Column.of(0, "a", "int64"), Column.of(1, "renamed", "varchar"));
    SortOrder order =
        new SortOrder(
            List.of(new SortKey("lower(renamed)", true, true), new SortKey("a", true, false)),
            current,
            List.of());
    Layout layout = new Layout(written, order, WriteOptions.defaults(), Location.of(folder));

    WrittenFile merged =
        bench.merge(
            layout,
            bench.append("FROM (VALUES (1::BIGINT, 'a'), (2, 'B')) t(id, a)"),
            bench.append("FROM (VALUES (3::BIGINT, NULL), (4, 'b')) t(id, a)"));

    assertThat(merged.rowIdStart()).isNull();
    assertThat(bench.rows(merged)).containsExactly("3|null|2|2", "4|b|3|2", "2|B|1|1", "1|a|0|1");
  }

  @Test
  void sortsRowsThatAreTooWideForDuckDbsOwnSort() {
    List<Column> columns = List.of(ID, Column.of(1, "text", "varchar"));
    DataFile[] inputs =
        IntStream.range(0, 4)
            .mapToObj(
                file ->
                    bench.append(
                        "SELECT range * 4 + %d AS id, repeat('ab', 4000) || id AS text FROM range(5000)"
                            .formatted(file),
                        "FIELD_IDS 'auto', ROW_GROUP_SIZE 2048"))
            .toArray(DataFile[]::new);
    Layout layout = bench.layout(columns, WriteOptions.defaults(), new SortKey("id", true, false));

    WrittenFile merged =
        bench.files.rewrite(new Rewrite(Rewrite.Kind.MERGE, layout, List.of(inputs))).get(0);

    assertThat(
            bench.value(
                "SELECT count(*) FROM %s WHERE id = 19999 - file_row_number AND text[8001:] = id::VARCHAR AND _ducklake_internal_row_id = id %% 4 * 5000 + id // 4"
                    .formatted(Bench.scan(merged))))
        .isEqualTo("20000");
  }

  @Test
  void bringsOlderFilesIntoTheSchemaAtEveryDepth() {
    DataFile old =
        bench.append(
            "SELECT 1 AS id, [{'x': 5, 'dropped': 'd'}, NULL] AS points, MAP {1: {'v': 1.5::FLOAT}}"
                + " AS pairs");
    Column point =
        Column.of(
            2,
            "element",
            "struct",
            new Column(9, "added", "date", "2024-02-29", List.of()),
            Column.of(3, "renamed", "int64"));
    List<Column> columns =
        List.of(
            ID,
            Column.of(1, "points", "list", point),
            Column.of(
                5,
                "pairs",
                "map",
                Column.of(6, "key", "int64"),
                Column.of(7, "value", "struct", Column.of(8, "w", "float64"))),
            new Column(10, "it's \"new\"", "varchar", "o'clock", List.of()));

    WrittenFile merged = bench.merge(bench.layout(columns), old);

    assertThat(bench.rows(merged))
        .containsExactly("1|[{'added': 2024-02-29, 'renamed': 5}, NULL]|{1={'w': 1.5}}|o'clock|1");
    assertThat(
            bench.query(
                "SELECT field_id FROM parquet_schema('%s') WHERE field_id IS NOT NULL"
                    .formatted(merged.location())))
        .containsExactly("0", "1", "2", "9", "3", "5", "6", "7", "8", "10", "2147483539");
  }

  @Test
  void followsNameMappingsAndPathsRatherThanFieldIds() {
    List<Column> columns =
        List.of(ID, Column.of(1, "file_row_number", "int64"), Column.of(2, "region", "varchar"));
    NameMapping[] mapping = {
      new NameMapping(0, "id", false, List.of()),
      new NameMapping(1, "file_row_number", false, List.of()),
      new NameMapping(2, "region", true, List.of())
    };
    String select = "SELECT 70 + range AS file_row_number, range AS ID FROM range(2)";

    WrittenFile merged =
        bench.merge(
            bench.layout(columns),
            Bench.mapped(
                bench.appendAt("region=a+b%20%C3%A9/one.parquet", select, "FIELD_IDS 'auto'"),
                mapping),
            Bench.mapped(
                bench.appendAt(
                    "region=__HIVE_DEFAULT_PARTITION__/two.parquet", select, "FIELD_IDS 'auto'"),
                mapping));

    assertThat(bench.rows(merged))
        .containsExactly("0|70|a+b é|1", "1|71|a+b é|1", "0|70|null|2", "1|71|null|2");
  }

  @Test
  void readsAFileWithoutIdsByPosition() {
    DataFile bare = bench.append("SELECT 7 AS other, 'x' AS id", "COMPRESSION snappy");

    WrittenFile merged =
        bench.merge(
            bench.layout(
                List.of(ID, Column.of(1, "text", "varchar"), Column.of(2, "absent", "int32"))),
            bare);

    assertThat(bench.rows(merged)).containsExactly("7|x|null|1");
  }

  @Test
  void describesVariantsAndGeometries() {
    String select =
        "SELECT range AS id, {'a': range, 'mixed': if(range = 0, 1::VARIANT,"
            + " 'x'::VARIANT)}::VARIANT AS v, ('POINT (' || range || ' 0.0000001)')::GEOMETRY AS g"
            + " FROM range(3)";
    String options = "FIELD_IDS {id: 0, v: 1, g: 2}, GEOPARQUET_VERSION 'NONE'";

    WrittenFile merged =
        bench.merge(
            bench.layout(List.of(ID, Column.of(1, "v", "variant"), Column.of(2, "g", "geometry"))),
            bench.append(select, options),
            bench.append(select, options));

    ColumnStatistics variant = merged.statistics().get(1);
    assertThat(variant.valueCount()).isEqualTo(6);
    assertThat(variant.variantFields())
        .extracting(field -> field.path() + field.shreddedType() + field.statistics().max())
        .containsExactly("\"a\"int642");
    assertThat(variant.extraStats())
        .startsWith(
            "[{\"field_name\":\"\\\"a\\\"\",\"shredded_type\":\"int64\",\"null_count\":0,\"min\":\"0\",\"max\":\"2\",\"num_values\":6,");
    assertThat(merged.statistics().get(2).extraStats())
        .isEqualTo(
            "{\"bbox\": {\"xmin\": 0.0, \"xmax\": 2.0, \"ymin\": 1e-07, \"ymax\": 1e-07, \"zmin\":"
                + " null, \"zmax\": null, \"mmin\": null, \"mmax\": null}, \"types\":"
                + " [\"point\"]}");
  }

  @Test
  void refusesAPromotedValueThatADoubleCannotHold() {
    DataFile narrow = bench.append("SELECT 9007199254740993 AS id");

    assertThatThrownBy(
            () -> bench.merge(bench.layout(List.of(Column.of(0, "id", "int128"))), narrow))
        .isInstanceOf(ValueChangeException.class)
        .hasMessageContaining("int128 column id would change");
    assertThat(folder.resolve("output")).doesNotExist();
  }

  @Test
  void keepsTheSignOfZero() {
    DataFile zeros =
        bench.append(
            "SELECT [['-0.0', '0.0'][range % 2 + 1]::FLOAT] AS zeros FROM range(100)",
            "FIELD_IDS 'auto', DICTIONARY_SIZE_LIMIT 0");

    WrittenFile merged =
        bench.merge(
            bench.layout(
                List.of(Column.of(0, "zeros", "list", Column.of(1, "element", "float64")))),
            zeros);

    assertThat(bench.rows(merged)).startsWith("[-0.0]|1", "[0.0]|1");
  }

  @Test
  void refusesAnUnknownType() {
    DataFile file = bench.append("SELECT 1 AS id");

    assertThatThrownBy(() -> bench.merge(bench.layout(List.of(Column.of(0, "id", "int256"))), file))
        .hasMessageContaining("column id has the unknown type int256");
  }

  @Test
  void givesASortKeyNoAccessToOtherFiles() {
    DataFile file = bench.append("SELECT 1::BIGINT AS id");
    SortKey key = new SortKey("(SELECT count(*) FROM '" + file.location() + "')", false, false);

    assertThatThrownBy(
            () -> bench.merge(bench.layout(List.of(ID), WriteOptions.defaults(), key), file))
        .hasMessageContaining("Permission Error");
    assertThat(bench.temporaryFolder()).isEmptyDirectory();
  }
}

package io.laketender.format.parquet.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.storage.Location;
import io.laketender.format.parquet.internal.model.Column;
import io.laketender.format.parquet.internal.model.DataFile;
import io.laketender.format.parquet.internal.model.WrittenFile;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Footers that say more, or less, than DuckDB 1.5 does of the same columns. */
class ForeignSchemasTest {
  private static final List<Column> COLUMNS =
      List.of(
          Column.of(0, "id", "int64"),
          Column.of(1, "point", "struct", Column.of(2, "x", "int64")),
          Column.of(3, "tags", "list", Column.of(4, "element", "int64")));
  private static final String ROWS =
      "SELECT range AS id, {'x': nullif(range, 1)} AS point, [nullif(x, 1) FOR x IN range(range %%"
          + " 3)] AS tags FROM range(%d)";
  private static final String NULLS =
      "SELECT NULL::BIGINT AS id, NULL::STRUCT(x BIGINT) AS point, NULL::BIGINT[] AS tags";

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

  @ParameterizedTest
  @ValueSource(ints = {5, 70_000})
  void mergesRequiredWithOptionalColumnsInJava(int rows) {
    DataFile required = withoutNulls(rows);
    assertThat(repetitionOfId(required.location())).isEqualTo("REQUIRED");

    WrittenFile merged = bench.merge(bench.layout(COLUMNS), required, bench.append(NULLS));

    assertThat(bench.usedFastPath(merged)).isTrue();
    assertThat(bench.rows(merged))
        .startsWith("0|{'x': 0}|[]|1", "1|{'x': NULL}|[0]|1", "2|{'x': 2}|[0, NULL]|1")
        .endsWith("null|null|null|2");
  }

  @Test
  void keepsAColumnRequiredThatEveryInputRequires() {
    WrittenFile merged = bench.merge(bench.layout(COLUMNS), withoutNulls(5), withoutNulls(70_000));

    assertThat(bench.usedFastPath(merged)).isTrue();
    assertThat(repetitionOfId(merged.location())).isEqualTo("REQUIRED");
  }

  @Test
  void readsAnUnknownLogicalTypeAsItsPhysicalType() throws IOException {
    DataFile file = bench.append("SELECT '00000000-0000-0000-0000-000000000041'::UUID AS tag");
    Path path = Path.of(file.location().toString());
    // Member 14 of the logical type's union becomes member 9, which is unassigned.
    String bytes = Files.readString(path, StandardCharsets.ISO_8859_1);
    int member = bytes.indexOf("\u00ec\0\0", bytes.indexOf("\3tag"));
    Files.writeString(
        path,
        bytes.substring(0, member) + "\u009c" + bytes.substring(member + 1),
        StandardCharsets.ISO_8859_1);

    WrittenFile merged = bench.merge(bench.layout(List.of(Column.of(0, "tag", "blob"))), file);

    assertThat(bench.rows(merged)).containsExactly("\\x00".repeat(15) + "A|1");
  }

  /** DuckDB requires the columns in which a table's statistics show no null. */
  private DataFile withoutNulls(int rows) {
    bench.query("CREATE OR REPLACE TABLE known AS " + ROWS.formatted(rows));
    return bench.append("FROM known");
  }

  private String repetitionOfId(Location file) {
    return bench.value(
        "SELECT repetition_type FROM parquet_schema('%s') WHERE name = 'id'".formatted(file));
  }
}

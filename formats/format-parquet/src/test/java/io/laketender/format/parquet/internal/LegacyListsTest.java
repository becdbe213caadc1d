package io.laketender.format.parquet.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.storage.Location;
import io.laketender.format.parquet.internal.model.Column;
import io.laketender.format.parquet.internal.model.DataFile;
import io.laketender.format.parquet.internal.model.NameMapping;
import io.laketender.format.parquet.internal.model.WrittenFile;
import io.laketender.format.parquet.internal.page.ChunkWriter;
import io.laketender.format.parquet.internal.page.Compression;
import io.laketender.format.parquet.internal.page.Footer;
import io.laketender.format.parquet.internal.page.Leaf;
import io.laketender.format.parquet.internal.page.Page;
import io.laketender.format.parquet.internal.page.ParquetWriter;
import io.laketender.format.parquet.internal.page.Scratch;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Registered files may come from writers that predate three-level lists. */
class LegacyListsTest {
  private static final Column NUMBERS = Column.of(1, "l", "list", Column.of(2, "element", "int64"));
  private static final Column STRUCTS =
      Column.of(1, "l", "list", Column.of(2, "element", "struct", Column.of(3, "x", "int64")));

  @TempDir Path folder;

  static Stream<Arguments> layouts() {
    SchemaElement list =
        field("l", FieldRepetitionType.REQUIRED, 1).setConverted_type(ConvertedType.LIST);
    SchemaElement x = field("x", FieldRepetitionType.REQUIRED, 0);
    SchemaElement y = field("y", FieldRepetitionType.REQUIRED, 0);
    return Stream.of(
        Arguments.of(
            List.of(list, field("array", FieldRepetitionType.REPEATED, 2), y, x),
            STRUCTS,
            "[{'x': 7}]"),
        Arguments.of(
            List.of(field("l", FieldRepetitionType.REPEATED, 2), y, x), STRUCTS, "[{'x': 7}]"),
        Arguments.of(
            List.of(
                list,
                field("array", FieldRepetitionType.REPEATED, 1),
                field("item", FieldRepetitionType.REQUIRED, 1),
                x),
            STRUCTS,
            "[{'x': 7}]"),
        Arguments.of(List.of(field("l", FieldRepetitionType.REPEATED, 0)), NUMBERS, "[7]"),
        Arguments.of(
            List.of(list, field("array", FieldRepetitionType.REPEATED, 0)), NUMBERS, "[7]"),
        Arguments.of(
            List.of(list, field("bag", FieldRepetitionType.REPEATED, 1), x), NUMBERS, "[7]"),
        Arguments.of(
            List.of(list, field("array", FieldRepetitionType.REPEATED, 1), x), NUMBERS, "[7]"),
        Arguments.of(
            List.of(list, field("l_tuple", FieldRepetitionType.REPEATED, 1), x), NUMBERS, "[7]"),
        Arguments.of(List.of(field("l", FieldRepetitionType.REPEATED, 1), x), NUMBERS, "[7]"));
  }

  @ParameterizedTest
  @MethodSource("layouts")
  void findsTheElementWhereDuckDbDoes(List<SchemaElement> fields, Column column, String expected) {
    List<SchemaElement> schema =
        Stream.concat(Stream.of(field("schema", FieldRepetitionType.REQUIRED, 1)), fields.stream())
            .toList();
    NameMapping element =
        new NameMapping(2, "element", false, List.of(new NameMapping(3, "x", false, List.of())));
    List<NameMapping> mapping = List.of(new NameMapping(1, "l", false, List.of(element)));
    try (Bench bench = new Bench(folder);
        var writer =
            new ParquetWriter(
                bench.store, Location.of(folder.resolve("legacy.parquet")), null, schema)) {
      var style = new ChunkWriter.Style(Compression.SNAPPY, 0, false);
      for (Leaf leaf : Leaf.of(schema)) {
        Page value = Page.ofLongs(new long[] {leaf.path().contains("y") ? 8 : 7});
        writer.add(
            List.of(new ChunkWriter(leaf, style, new Scratch(), null).append(value).finish()));
      }
      writer.endRowGroup(1);
      Footer file = writer.finish();

      WrittenFile merged =
          bench.merge(
              bench.layout(List.of(column)),
              new DataFile(file.location(), file.fileSize(), 1, 0L, 1, mapping, null, List.of()));

      assertThat(bench.rows(merged)).containsExactly(expected + "|1");
    }
  }

  private static SchemaElement field(String name, FieldRepetitionType repetition, int children) {
    SchemaElement element = new SchemaElement(name).setRepetition_type(repetition);
    return children == 0 ? element.setType(Type.INT64) : element.setNum_children(children);
  }
}

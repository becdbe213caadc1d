package io.laketender.format.lance;

import static io.laketender.format.lance.JudgedTable.assertSameRows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.laketender.format.lance.internal.ArrowSchemas;
import io.laketender.format.lance.internal.DataFiles;
import io.laketender.format.lance.internal.model.DataFile;
import io.laketender.format.lance.internal.model.FileVersion;
import io.laketender.format.lance.internal.model.RewriteMode;
import io.laketender.format.lance.internal.model.StoredFragment;
import io.laketender.format.lance.internal.model.WrittenFile;
import io.laketender.format.lance.internal.proto.FieldRecord;
import io.laketender.format.lance.internal.proto.SchemaRecord;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceFixtures;
import io.laketender.testsupport.lance.LanceJudge;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.TinyIntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.roaringbitmap.RoaringBitmap;

/** Columns whose rewrite can go wrong in ways that random data seldom finds. */
class AwkwardColumnsTest {
  private static final Field ID = Field.nullable("id", new ArrowType.Int(32, true));

  private final DirectContext context = DirectContext.onLocalDisk();
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(names = {"V2_0", "V2_1", "V2_2"})
  void narrowDictionariesMergeWhileTheirKeysSuffice(FileVersion version) {
    JudgedTable table = dictionaryTable(version, 0, 20);

    List<WrittenFile> written =
        DataFiles.rewrite(table.request(table.fragments(), version, RewriteMode.TRY_COPY), context);

    assertSameRows("dictionary", table.lanceReads(written), table.judge().scan());
  }

  @Test
  void dictionariesThatOutgrowTheirKeysAreRefusedAndLeaveNoFile() throws IOException {
    JudgedTable table = dictionaryTable(FileVersion.V2_1, 0, 100);

    assertThatThrownBy(
            () ->
                DataFiles.rewrite(
                    table.request(table.fragments(), FileVersion.V2_1, RewriteMode.AUTO), context))
        .hasMessageContaining("more distinct values than its dictionary keys");
    try (Stream<Path> files = Files.list(folder.resolve("data"))) {
      assertThat(files).hasSize(2);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"V2_1", "V2_2"})
  void moreEmptyListsThanAChunkCanCountAreSplitIntoPages(FileVersion version) {
    JudgedTable table = new JudgedTable(folder);
    Schema schema =
        new Schema(
            List.of(new Field("sparse", FieldType.nullable(ArrowType.List.INSTANCE), List.of(ID))));
    try (VectorSchemaRoot batch = VectorSchemaRoot.create(schema, LanceJudge.ALLOCATOR)) {
      ListVector lists = (ListVector) batch.getVector(0);
      ((IntVector) lists.getDataVector()).setSafe(lists.startNewValue(5), 42);
      lists.endValue(5, 1);
      batch.setRowCount(25_000);
      table
          .judge()
          .create(version.toString(), Batches.of(batch))
          .append(Batches.of(batch))
          .append(Batches.of(batch));
    }

    List<WrittenFile> written =
        DataFiles.rewrite(table.request(table.fragments(), version, RewriteMode.REENCODE), context);

    assertSameRows("sparse", table.lanceReads(written), table.judge().scan());
  }

  @ParameterizedTest
  @EnumSource(names = {"AUTO", "TRY_COPY"})
  void listsOfListsWithoutNullsReadAcrossPages(RewriteMode mode) {
    Field inner = new Field("item", FieldType.nullable(ArrowType.List.INSTANCE), List.of(ID));
    Schema schema =
        new Schema(
            List.of(
                new Field("nested", FieldType.nullable(ArrowType.List.INSTANCE), List.of(inner))));
    JudgedTable table = new JudgedTable(folder);
    try (VectorSchemaRoot batch = VectorSchemaRoot.create(schema, LanceJudge.ALLOCATOR)) {
      ListVector outer = (ListVector) batch.getVector(0);
      ListVector lists = (ListVector) outer.getDataVector();
      for (int row = 0; row < 33_000; row++) {
        int first = lists.startNewValue(outer.startNewValue(row));
        ((IntVector) lists.getDataVector()).setSafe(first, row);
        ((IntVector) lists.getDataVector()).setSafe(first + 1, -row);
        lists.endValue(row, 2);
        outer.endValue(row, 1);
      }
      batch.setRowCount(33_000);
      table.judge().create("2.1", Batches.of(batch)).append(Batches.of(batch));
    }
    DirectContext smallPages = new DirectContext(context.store(), 1 << 20);

    List<WrittenFile> written =
        DataFiles.rewrite(table.request(table.fragments(), FileVersion.V2_1, mode), smallPages);

    assertSameRows("nested", table.lanceReads(written), table.judge().scan());
  }

  @Test
  void aMemberWithoutAColumnIsNullInStructsThatStayValid() {
    JudgedTable table = structTable(row -> row == 1);
    StoredFragment whole = table.fragments().get(0);
    StoredFragment withoutFirst =
        new StoredFragment(0, 3, List.of(only(whole, 1)), new RoaringBitmap(), List.of());

    List<WrittenFile> written =
        DataFiles.rewrite(
            table.request(List.of(withoutFirst), FileVersion.V2_1, RewriteMode.AUTO), context);

    assertThat(table.lanceReads(written)).hasToString("[[{a=null, b=0}], [null], [{a=null, b=2}]]");
  }

  @Test
  void membersWhoseFilesDisagreeAboutNullStructsAreRefused() {
    structTable(row -> row == 1);
    JudgedTable table = structTable(row -> row == 2);
    List<DataFile> files =
        List.of(only(table.fragments().get(0), 0), only(table.fragments().get(1), 1));
    StoredFragment mixed = new StoredFragment(0, 3, files, new RoaringBitmap(), List.of());

    assertThatThrownBy(
            () ->
                DataFiles.rewrite(
                    table.request(List.of(mixed), FileVersion.V2_1, RewriteMode.AUTO), context))
        .hasMessageContaining("s.a and s.b disagree");
  }

  @Test
  void nullStructsAreNotLostToAnOlderVersion() {
    JudgedTable table = structTable(row -> row == 1);

    assertThatThrownBy(
            () ->
                DataFiles.rewrite(
                    table.request(table.fragments(), FileVersion.V2_0, RewriteMode.AUTO), context))
        .hasMessageContaining("cannot hold the null structs above s.a");
  }

  /** A column that was written apart from its table and then swapped in is numbered from 0. */
  @ParameterizedTest
  @ValueSource(strings = {"small_appends", "large_values_v2_0", "large_values_v2_2"})
  void theManifestAndNotTheFileSaysWhichFieldAColumnIs(String fixture) {
    JudgedTable table = new JudgedTable(LanceFixtures.copy(fixture, folder));
    SchemaRecord.Builder schema = table.schema().toBuilder();
    for (FieldRecord.Builder field : schema.getFieldsBuilderList()) {
      field.setId(field.getId() + 1);
      field.setParentId(field.getParentId() < 0 ? -1 : field.getParentId() + 1);
    }
    List<StoredFragment> renumbered =
        table.fragments().stream().map(fragment -> withIds(fragment, id -> id + 1)).toList();

    assertSameRows(fixture, JudgedTable.weRead(schema.build(), renumbered), table.judge().scan());
  }

  @Test
  void aColumnOfAnotherTypeThanItsFieldIsRefused() {
    JudgedTable table = withFragment(FileVersion.V2_1, Batches.sample(0, 3));
    StoredFragment swapped = withIds(table.fragments().get(0), id -> 2 - id);

    assertThatThrownBy(() -> JudgedTable.weRead(table.schema(), List.of(swapped)))
        .hasMessageContaining("stores id otherwise than the table's schema describes it");
  }

  @ParameterizedTest
  @EnumSource(names = {"V2_0", "V2_1"})
  void aStructThatWasMarkedAsPackedLaterIsRefused(FileVersion version) {
    JudgedTable table = structTable(version, row -> false);
    SchemaRecord.Builder schema = table.schema().toBuilder();
    schema.getFieldsBuilder(0).putMetadata("packed", ByteString.copyFromUtf8("true"));

    assertThatThrownBy(() -> JudgedTable.weRead(schema.build(), table.fragments()))
        .hasMessageContaining("stores s otherwise than the table's schema describes it");
  }

  private static StoredFragment withIds(StoredFragment fragment, UnaryOperator<Integer> newId) {
    DataFile file = fragment.files().get(0);
    List<Integer> ids = file.fieldIds().stream().map(newId).toList();
    return StoredFragment.of(
        fragment.id(),
        fragment.rows(),
        new DataFile(file.location(), file.size(), file.version(), ids, file.columnIndices()));
  }

  @Test
  void listsOfPackedStructsWithStringsAreLeftAlone() {
    Field packed =
        new Field(
            "item",
            new FieldType(true, ArrowType.Struct.INSTANCE, null, Map.of("packed", "true")),
            List.of(Field.nullable("text", ArrowType.Utf8.INSTANCE)));
    Schema schema =
        new Schema(
            List.of(
                new Field("list", FieldType.nullable(ArrowType.List.INSTANCE), List.of(packed))));

    assertThat(DataFiles.obstacle(ArrowSchemas.toLance(schema), FileVersion.V2_2).orElseThrow())
        .contains("list.item has strings and lies in a list");
  }

  private static DataFile only(StoredFragment fragment, int column) {
    DataFile file = fragment.files().get(0);
    return new DataFile(
        file.location(),
        file.size(),
        file.version(),
        List.of(file.fieldIds().get(column)),
        List.of(column));
  }

  private JudgedTable structTable(IntPredicate isNull) {
    return structTable(FileVersion.V2_1, isNull);
  }

  private JudgedTable structTable(FileVersion version, IntPredicate isNull) {
    Field struct =
        new Field(
            "s",
            FieldType.nullable(ArrowType.Struct.INSTANCE),
            List.of(Field.nullable("a", ID.getType()), Field.nullable("b", ID.getType())));
    try (VectorSchemaRoot batch =
        VectorSchemaRoot.create(new Schema(List.of(struct)), LanceJudge.ALLOCATOR)) {
      StructVector structs = (StructVector) batch.getVector(0);
      IntStream.range(0, 3)
          .filter(isNull.negate())
          .forEach(
              row -> {
                structs.setIndexDefined(row);
                structs.forEach(member -> ((IntVector) member).setSafe(row, row));
              });
      batch.setRowCount(3);
      return withFragment(version, Batches.of(batch));
    }
  }

  /** A fragment of 100 distinct words and one null for each of the {@code firstWords}. */
  private JudgedTable dictionaryTable(FileVersion version, int... firstWords) {
    DictionaryEncoding encoding = new DictionaryEncoding(0, false, new ArrowType.Int(8, true));
    Schema schema =
        new Schema(
            List.of(
                new Field(
                    "word", new FieldType(true, encoding.getIndexType(), encoding), List.of())));
    for (int first : firstWords) {
      try (VarCharVector words = new VarCharVector("words", LanceJudge.ALLOCATOR);
          VectorSchemaRoot batch = VectorSchemaRoot.create(schema, LanceJudge.ALLOCATOR)) {
        for (int i = 0; i < 100; i++) {
          words.setSafe(i, ("word" + (first + i)).getBytes(StandardCharsets.UTF_8));
          ((TinyIntVector) batch.getVector(0)).setSafe(i, i);
        }
        words.setValueCount(100);
        batch.setRowCount(101);
        withFragment(
            version, Batches.of(batch, new MapDictionaryProvider(new Dictionary(words, encoding))));
      }
    }
    return new JudgedTable(folder);
  }

  private JudgedTable withFragment(FileVersion version, Batches rows) {
    JudgedTable table = new JudgedTable(folder);
    if (Files.exists(folder.resolve("data"))) {
      table.judge().append(rows);
    } else {
      table.judge().create(version.toString(), rows);
    }
    return table;
  }
}

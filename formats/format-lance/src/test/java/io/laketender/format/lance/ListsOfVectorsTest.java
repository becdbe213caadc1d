package io.laketender.format.lance;

import io.laketender.format.lance.internal.DataFiles;
import io.laketender.format.lance.internal.model.FileVersion;
import io.laketender.format.lance.internal.model.RewriteMode;
import io.laketender.format.lance.internal.model.WrittenFile;
import io.laketender.storage.local.LocalStore;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceJudge;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Lance cannot read a column of these whose items are nullable in only some pages. */
class ListsOfVectorsTest {
  private static final int DIMENSION = 128;
  private static final int ROWS = 1100;

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(names = {"AUTO", "REENCODE", "TRY_COPY"})
  void aNullVectorInOneFragmentLeavesTheColumnReadable(RewriteMode mode) {
    JudgedTable table = new JudgedTable(folder);
    table
        .judge()
        .create("2.1", twoVectorsARow(item -> false))
        .append(twoVectorsARow(item -> item == 5));
    DirectContext smallPages = new DirectContext(new LocalStore(false), 1 << 20);

    List<WrittenFile> written =
        DataFiles.rewrite(table.request(table.fragments(), FileVersion.V2_1, mode), smallPages);

    JudgedTable.assertSameRows(mode.name(), table.lanceReads(written), table.judge().scan());
  }

  private static Batches twoVectorsARow(IntPredicate isNull) {
    Field vector =
        new Field(
            "item",
            FieldType.nullable(new ArrowType.FixedSizeList(DIMENSION)),
            List.of(Field.nullable("item", new ArrowType.Int(32, true))));
    Schema schema =
        new Schema(
            List.of(
                new Field(
                    "vectors", FieldType.nullable(ArrowType.List.INSTANCE), List.of(vector))));
    try (VectorSchemaRoot batch = VectorSchemaRoot.create(schema, LanceJudge.ALLOCATOR)) {
      ListVector lists = (ListVector) batch.getVector(0);
      FixedSizeListVector vectors = (FixedSizeListVector) lists.getDataVector();
      for (int row = 0; row < ROWS; row++) {
        lists.startNewValue(row);
        lists.endValue(row, 2);
      }
      IntStream.range(0, 2 * ROWS).filter(isNull.negate()).forEach(vectors::setNotNull);
      IntStream.range(0, 2 * ROWS * DIMENSION)
          .forEach(i -> ((IntVector) vectors.getDataVector()).setSafe(i, i));
      batch.setRowCount(ROWS);
      return Batches.of(batch);
    }
  }
}

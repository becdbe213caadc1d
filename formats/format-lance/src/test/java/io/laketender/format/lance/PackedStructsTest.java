package io.laketender.format.lance;

import static io.laketender.format.lance.JudgedTable.assertSameRows;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.format.lance.internal.ArrowSchemas;
import io.laketender.format.lance.internal.DataFiles;
import io.laketender.format.lance.internal.model.FileVersion;
import io.laketender.format.lance.internal.model.RewriteMode;
import io.laketender.format.lance.internal.model.WrittenFile;
import io.laketender.storage.local.LocalStore;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceJudge;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Packed structs below other fields, which Lance reads in some layouts only. */
class PackedStructsTest {
  private static final Field POINT =
      new Field(
          "point",
          new FieldType(true, ArrowType.Struct.INSTANCE, null, Map.of("packed", "true")),
          List.of(Field.notNullable("x", new ArrowType.Int(32, true))));

  @TempDir Path folder;

  @Test
  void aPageOfNullParentsStaysReadableBesideOneOfNullStructs() {
    JudgedTable table = new JudgedTable(folder);
    try (VectorSchemaRoot batch =
        VectorSchemaRoot.create(pointIn(ArrowType.Struct.INSTANCE), LanceJudge.ALLOCATOR)) {
      StructVector parents = (StructVector) batch.getVector(0);
      StructVector points = parents.getChild("point", StructVector.class);
      for (int row = 0; row < 1000; row++) {
        points.getChild("x", IntVector.class).setSafe(row, row);
      }
      batch.setRowCount(1000);
      table.judge().create("2.1", Batches.of(batch));
      parents.setIndexDefined(0);
      parents.setIndexDefined(1);
      points.setIndexDefined(1);
      table.judge().append(Batches.of(batch));
    }

    List<WrittenFile> written =
        DataFiles.rewrite(
            table.request(table.fragments(), FileVersion.V2_1, RewriteMode.REENCODE),
            new DirectContext(new LocalStore(false), 8 << 10));

    assertSameRows("points", table.lanceReads(written), table.judge().scan());
  }

  @Test
  void inAListTheyAreNotWrittenInVersion20() {
    assertThat(
            DataFiles.obstacle(
                ArrowSchemas.toLance(pointIn(ArrowType.List.INSTANCE)), FileVersion.V2_0))
        .contains("the field parent.point cannot be written in file version 2.0; it needs 2.1");
  }

  private static Schema pointIn(ArrowType parent) {
    return new Schema(List.of(new Field("parent", FieldType.nullable(parent), List.of(POINT))));
  }
}

package io.laketender.index.lance.internal.remap;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceJudge;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.lance.index.DistanceType;
import org.lance.index.IndexOptions;
import org.lance.index.IndexParams;
import org.lance.index.IndexType;
import org.lance.index.scalar.ScalarIndexParams;
import org.lance.index.vector.HnswBuildParams;
import org.lance.index.vector.IvfBuildParams;
import org.lance.index.vector.SQBuildParams;
import org.lance.index.vector.VectorIndexParams;

/** Tables with a column for each kind of index, named after it. A row follows from its id. */
final class Corpus {
  static final int DIMENSIONS = 16;
  static final List<String> SCALARS = List.of("btree", "sorted_text", "bitmap", "labels", "ngram");
  static final List<String> UNREMAPPED = List.of("zonemap", "bloomfilter");
  static final List<String> VECTORS = List.of("uncoded", "pq", "sq", "rq", "hnsw");

  /** With this target, one fragment stays, three tasks run, and one of them writes two files. */
  static final String TARGET = "target_rows_per_fragment=1000";

  private static final int[] INDEXED_FRAGMENTS = {1200, 700, 700, 700, 700, 700, 700, 2500};
  private static final int PARTITIONS = 4;
  private static final Schema SCHEMA = schema();

  private Corpus() {}

  /** Writes the fragments that are then indexed. */
  static LanceJudge start(Path table, String fileVersion, boolean stableRowIds) {
    LanceJudge lance = LanceJudge.of(table);
    lance.write(
        rows(0, INDEXED_FRAGMENTS[0]),
        writer -> writer.dataStorageVersion(fileVersion).enableStableRowIds(stableRowIds));
    for (int i = 1, first = INDEXED_FRAGMENTS[0]; i < INDEXED_FRAGMENTS.length; i++) {
      lance.append(rows(first, INDEXED_FRAGMENTS[i]));
      first += INDEXED_FRAGMENTS[i];
    }
    return lance;
  }

  /** Deletes scattered rows and one whole fragment, and appends two that no index covers. */
  static void neglect(LanceJudge lance) {
    lance.delete("(id >= 1200 AND id % 7 = 0) OR (id >= 1900 AND id < 2600)");
    lance.append(rows(10_000, 100)).append(rows(10_100, 100));
  }

  /** A table with indexes on these columns, in need of compaction. */
  static Path neglected(Path table, String... columns) {
    LanceJudge lance = start(table, "2.1", false);
    Stream.of(columns).forEach(column -> index(lance, column));
    neglect(lance);
    return table;
  }

  static void index(LanceJudge lance, String column) {
    IndexParams.Builder parameters = IndexParams.builder();
    IndexType type = typeOf(column);
    if (VECTORS.contains(column)) {
      parameters.setVectorIndexParams(vectorParameters(column));
    } else if (type == IndexType.INVERTED) {
      parameters.setScalarIndexParams(
          ScalarIndexParams.create(
              "inverted", "{\"base_tokenizer\": \"simple\", \"language\": \"English\"}"));
    } else {
      parameters.setScalarIndexParams(
          ScalarIndexParams.create(type.name().toLowerCase(Locale.ROOT).replace("_", "")));
    }
    IndexOptions options =
        IndexOptions.builder(List.of(column), type, parameters.build())
            .withIndexName(column + "_idx")
            .replace(true)
            .build();
    lance.change(dataset -> dataset.createIndex(options));
  }

  static float[] vector(long id) {
    Random random = new Random(id * 0x9E3779B97F4A7C15L);
    float[] vector = new float[DIMENSIONS];
    for (int i = 0; i < DIMENSIONS; i++) {
      vector[i] = (float) random.nextGaussian();
    }
    return vector;
  }

  static Batches rows(long firstId, int count) {
    try (VectorSchemaRoot batch = VectorSchemaRoot.create(SCHEMA, LanceJudge.ALLOCATOR)) {
      batch.allocateNew();
      for (FieldVector column : batch.getFieldVectors()) {
        for (int row = 0; row < count; row++) {
          set(column, row, firstId + row);
        }
      }
      batch.setRowCount(count);
      return Batches.of(batch);
    }
  }

  private static void set(FieldVector column, int row, long id) {
    if (column instanceof BigIntVector ids) {
      ids.setSafe(row, id);
    } else if (column instanceof FixedSizeListVector vectors) {
      int start = vectors.startNewValue(row);
      float[] vector = vector(id);
      for (int i = 0; i < DIMENSIONS; i++) {
        ((Float4Vector) vectors.getDataVector()).setSafe(start + i, vector[i]);
      }
    } else if (id % 23 == 5) {
      column.setNull(row);
    } else if (column instanceof IntVector numbers) {
      numbers.setSafe(row, (int) (column.getName().equals("zonemap") ? id / 3 : id * 7919 % 3001));
    } else if (column instanceof VarCharVector texts) {
      texts.setSafe(row, text(column.getName(), id).getBytes(UTF_8));
    } else if (column instanceof ListVector lists) {
      int start = lists.startNewValue(row);
      for (int i = 0; i < id % 3; i++) {
        ((VarCharVector) lists.getDataVector())
            .setSafe(start + i, ("l" + (id + i) % 11).getBytes(UTF_8));
      }
      lists.endValue(row, (int) (id % 3));
    }
  }

  private static String text(String column, long id) {
    return switch (column) {
      case "bitmap" -> "kind" + id % 9;
      case "sorted_text" -> "name" + id * 31 % 5003;
      default -> "w%dx w%dy w%dz".formatted(id % 41, id % 59, id % 101);
    };
  }

  private static IndexType typeOf(String column) {
    return switch (column) {
      case "btree", "sorted_text" -> IndexType.BTREE;
      case "labels" -> IndexType.LABEL_LIST;
      case "text" -> IndexType.INVERTED;
      case "bloomfilter" -> IndexType.BLOOM_FILTER;
      case "hnsw" -> IndexType.IVF_HNSW_SQ;
      case "uncoded" -> IndexType.IVF_FLAT;
      default ->
          IndexType.valueOf(
              (VECTORS.contains(column) ? "IVF_" : "") + column.toUpperCase(Locale.ROOT));
    };
  }

  private static VectorIndexParams vectorParameters(String column) {
    IvfBuildParams partitions =
        new IvfBuildParams.Builder().setNumPartitions(PARTITIONS).setMaxIters(3).build();
    SQBuildParams bytes = new SQBuildParams.Builder().build();
    return switch (column) {
      case "uncoded" -> VectorIndexParams.ivfFlat(PARTITIONS, DistanceType.L2);
      case "pq" -> VectorIndexParams.ivfPq(PARTITIONS, 8, 8, DistanceType.L2, 2);
      case "rq" -> VectorIndexParams.ivfRq(PARTITIONS, (byte) 1, DistanceType.L2);
      case "sq" ->
          new VectorIndexParams.Builder(partitions)
              .setDistanceType(DistanceType.L2)
              .setSqParams(bytes)
              .build();
      default ->
          VectorIndexParams.withIvfHnswSqParams(
              DistanceType.L2,
              partitions,
              new HnswBuildParams.Builder().setM(12).setEfConstruction(40).build(),
              bytes);
    };
  }

  private static Schema schema() {
    List<Field> fields =
        new ArrayList<>(List.of(Field.notNullable("id", MinorType.BIGINT.getType())));
    Stream.of("btree", "zonemap", "bloomfilter")
        .forEach(name -> fields.add(Field.nullable(name, MinorType.INT.getType())));
    Stream.of("sorted_text", "bitmap", "ngram", "text", "fm")
        .forEach(name -> fields.add(Field.nullable(name, MinorType.VARCHAR.getType())));
    fields.add(listOf("labels", new ArrowType.List(), MinorType.VARCHAR));
    VECTORS.forEach(
        name ->
            fields.add(listOf(name, new ArrowType.FixedSizeList(DIMENSIONS), MinorType.FLOAT4)));
    return new Schema(fields);
  }

  private static Field listOf(String name, ArrowType list, MinorType item) {
    return new Field(
        name, FieldType.nullable(list), List.of(Field.nullable("item", item.getType())));
  }
}

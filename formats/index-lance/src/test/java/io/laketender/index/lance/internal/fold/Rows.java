package io.laketender.index.lance.internal.fold;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceJudge;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/** Rows with an id and a column for each kind of index. Values follow from a row's seed. */
final class Rows {
  static final int DIMENSION = 16;
  private static final List<String> WORDS =
      List.of("apple", "birch", "cedar", "delta", "ember", "fjord", "grove");

  private Rows() {}

  /** Consecutive ids, each its own seed. */
  static Batches of(List<Kind> kinds, long firstId, int count) {
    return of(kinds, LongStream.range(firstId, firstId + count).toArray(), 0, Rows::vector);
  }

  /** A row's seed is its id plus {@code shift}. One seed in 23 gives nulls. */
  static Batches of(List<Kind> kinds, long[] ids, long shift, LongFunction<float[]> vectors) {
    List<Field> fields = new ArrayList<>(List.of(Field.nullable("id", MinorType.BIGINT.getType())));
    kinds.forEach(kind -> fields.add(field(kind)));
    try (VectorSchemaRoot batch =
        VectorSchemaRoot.create(new Schema(fields), LanceJudge.ALLOCATOR)) {
      for (int row = 0; row < ids.length; row++) {
        ((BigIntVector) batch.getVector(0)).setSafe(row, ids[row]);
        long seed = ids[row] + shift;
        for (int column = 1; column < fields.size() && seed % 23 != 22; column++) {
          set(batch.getVector(column), row, seed, vectors);
        }
      }
      batch.setRowCount(ids.length);
      return Batches.of(batch);
    }
  }

  /** Near one of eight centres, all within the unit cube. */
  static float[] vector(long seed) {
    return near(seed % 8, 0, seed);
  }

  /** Near one of eight other centres, far outside the unit cube. */
  static float[] driftedVector(long seed) {
    return near(100 + seed % 8, 5, seed);
  }

  private static float[] near(long centre, float offset, long seed) {
    SplittableRandom ofCentre = new SplittableRandom(-1 - centre);
    SplittableRandom ofRow = new SplittableRandom(seed);
    float[] vector = new float[DIMENSION];
    for (int i = 0; i < DIMENSION; i++) {
      vector[i] = offset + 0.7f * ofCentre.nextFloat() + 0.3f * ofRow.nextFloat();
    }
    return vector;
  }

  private static Field field(Kind kind) {
    String name = kind.column();
    Field text = Field.nullable("item", MinorType.VARCHAR.getType());
    Field number = Field.nullable("item", MinorType.FLOAT4.getType());
    return switch (kind) {
      case BTREE, BITMAP, ZONE_MAP, BLOOM_FILTER ->
          Field.nullable(name, MinorType.BIGINT.getType());
      case NGRAM, FULL_TEXT -> Field.nullable(name, MinorType.VARCHAR.getType());
      case LABEL_LIST -> new Field(name, FieldType.nullable(new ArrowType.List()), List.of(text));
      case IVF_FLAT, IVF_PQ, IVF_SQ, IVF_HNSW_SQ, IVF_HNSW_PQ ->
          new Field(
              name, FieldType.nullable(new ArrowType.FixedSizeList(DIMENSION)), List.of(number));
    };
  }

  private static void set(FieldVector column, int row, long seed, LongFunction<float[]> vectors) {
    String word = WORDS.get((int) (seed % WORDS.size()));
    if (column instanceof BigIntVector numbers) {
      numbers.setSafe(row, seed % 50);
    } else if (column instanceof VarCharVector texts) {
      texts.setSafe(row, (word + " running number" + seed % 50).getBytes(UTF_8));
    } else if (column instanceof ListVector lists) {
      int first = lists.startNewValue(row);
      int labels = seed % 5 == 0 ? 0 : 1;
      ((VarCharVector) lists.getDataVector()).setSafe(first, word.getBytes(UTF_8));
      lists.endValue(row, labels);
    } else if (column instanceof FixedSizeListVector lists) {
      float[] vector = vectors.apply(seed);
      lists.setNotNull(row);
      for (int i = 0; i < DIMENSION; i++) {
        ((Float4Vector) lists.getDataVector()).setSafe(row * DIMENSION + i, vector[i]);
      }
    }
  }
}

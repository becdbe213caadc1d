package io.laketender.benchmarks.lance;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.laketender.benchmarks.race.Vocabulary;
import io.laketender.benchmarks.race.Workload;
import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.TimeStampMicroVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/** A workload's events or embeddings, one batch per file. */
final class GeneratedRows extends ArrowReader {
  private static final int DIMENSIONS = 768;
  private static final long FIRST_MICROSECOND = 1_700_000_000_000_000L;
  private static final Field ID = field("id", MinorType.BIGINT);
  private static final Field MESSAGE = field("msg", MinorType.VARCHAR);
  private static final Field TIME = field("ts", MinorType.TIMESTAMPMICRO);
  private static final Field KIND = field("kind", MinorType.VARCHAR);
  private static final Field SCORE = field("score", MinorType.FLOAT8);
  private static final Field VECTOR =
      new Field(
          "vector",
          FieldType.nullable(new ArrowType.FixedSizeList(DIMENSIONS)),
          List.of(field("item", MinorType.FLOAT4)));

  private final Workload workload;
  private SplittableRandom random = new SplittableRandom(2);
  private long totalRows;
  private long nextId;

  GeneratedRows(BufferAllocator allocator, Workload workload, int files) {
    super(allocator);
    this.workload = workload;
    this.totalRows = (long) files * workload.rowsPerFile();
  }

  /** Makes these rows the ones that come after those that {@code earlier} has given. */
  void follow(GeneratedRows earlier) {
    random = earlier.random;
    nextId = earlier.nextId;
    totalRows += earlier.nextId;
  }

  @Override
  protected Schema readSchema() {
    return new Schema(
        workload.hasEmbeddings()
            ? List.of(ID, MESSAGE, VECTOR)
            : List.of(ID, MESSAGE, TIME, KIND, SCORE));
  }

  @Override
  public boolean loadNextBatch() throws IOException {
    if (nextId == totalRows) {
      return false;
    }
    VectorSchemaRoot batch = getVectorSchemaRoot();
    batch.allocateNew();
    for (int row = 0; row < workload.rowsPerFile(); row++, nextId++) {
      ((BigIntVector) batch.getVector(ID)).setSafe(row, nextId);
      ((VarCharVector) batch.getVector(MESSAGE)).setSafe(row, message().getBytes(UTF_8));
      if (workload.hasEmbeddings()) {
        setEmbedding((FixedSizeListVector) batch.getVector(VECTOR), row);
      } else {
        setEvent(batch, row);
      }
    }
    batch.setRowCount(workload.rowsPerFile());
    return true;
  }

  private void setEvent(VectorSchemaRoot batch, int row) {
    long time = FIRST_MICROSECOND + nextId * 1_000 + random.nextInt(1_000);
    ((TimeStampMicroVector) batch.getVector(TIME)).setSafe(row, time);
    ((VarCharVector) batch.getVector(KIND)).setSafe(row, anyOf(Vocabulary.KINDS).getBytes(UTF_8));
    ((Float8Vector) batch.getVector(SCORE)).setSafe(row, random.nextDouble());
  }

  private void setEmbedding(FixedSizeListVector vectors, int row) {
    vectors.setNotNull(row);
    Float4Vector items = (Float4Vector) vectors.getDataVector();
    for (int dimension = 0; dimension < DIMENSIONS; dimension++) {
      items.setSafe(row * DIMENSIONS + dimension, random.nextFloat());
    }
  }

  private String message() {
    StringJoiner words = new StringJoiner(" ");
    for (int word = 0; word < Vocabulary.WORDS_PER_MESSAGE; word++) {
      words.add(anyOf(Vocabulary.WORDS));
    }
    return words.toString();
  }

  private String anyOf(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static Field field(String name, MinorType type) {
    return Field.nullable(name, type.getType());
  }

  @Override
  public long bytesRead() {
    return 0;
  }

  @Override
  protected void closeReadSource() {}
}

package io.laketender.testsupport.lance;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.LargeVarBinaryVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Rows for Lance to write, held as an Arrow stream on the heap, so that nothing needs closing. */
public final class Batches {
  /** The columns {@code id}, {@code name} and {@code score}, which most fixtures have too. */
  public static final Schema SAMPLE_SCHEMA =
      new Schema(
          List.of(
              Field.notNullable("id", MinorType.BIGINT.getType()),
              Field.nullable("name", MinorType.VARCHAR.getType()),
              Field.nullable("score", MinorType.FLOAT8.getType())));

  private final byte[] stream;

  private Batches(byte[] stream) {
    this.stream = stream;
  }

  /** A copy of a batch that has no dictionary columns. */
  public static Batches of(VectorSchemaRoot batch) {
    return of(batch, new DictionaryProvider.MapDictionaryProvider());
  }

  /** A copy of a batch. */
  public static Batches of(VectorSchemaRoot batch, DictionaryProvider dictionaries) {
    ByteArrayOutputStream stream = new ByteArrayOutputStream();
    try (ArrowStreamWriter writer = new ArrowStreamWriter(batch, dictionaries, stream)) {
      writer.writeBatch();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Batches(stream.toByteArray());
  }

  /** Rows of {@link #SAMPLE_SCHEMA} with consecutive ids; every seventh name is null. */
  public static Batches sample(long firstId, int rows) {
    return of(
        SAMPLE_SCHEMA,
        LongStream.range(firstId, firstId + rows).toArray(),
        id -> new @Nullable Object[] {id, id % 7 == 6 ? null : "row-" + id, id / 4.0});
  }

  /**
   * A row for each id. Columns may be int32, int64, float64, string, large binary, or lists of
   * those.
   */
  public static Batches of(Schema schema, long[] ids, LongFunction<@Nullable Object[]> rowOf) {
    try (VectorSchemaRoot batch = VectorSchemaRoot.create(schema, LanceJudge.ALLOCATOR)) {
      for (int row = 0; row < ids.length; row++) {
        @Nullable Object[] values = rowOf.apply(ids[row]);
        for (int column = 0; column < values.length; column++) {
          set(batch.getVector(column), row, values[column]);
        }
      }
      batch.setRowCount(ids.length);
      return of(batch);
    }
  }

  /** A new reader of these rows. */
  public ArrowReader reader(BufferAllocator allocator) {
    return new ArrowStreamReader(new ByteArrayInputStream(stream), allocator) {
      // A stream aligns its buffers to 8 bytes, and Lance aborts on a decimal that is not at 16.
      @Override
      protected void loadRecordBatch(ArrowRecordBatch packed) {
        List<ArrowBuf> copies = new ArrayList<>();
        try (packed) {
          for (ArrowBuf buffer : packed.getBuffers()) {
            ArrowBuf copy = allocator.buffer(buffer.readableBytes());
            copy.setBytes(0, buffer, 0, buffer.readableBytes());
            copies.add(copy.writerIndex(buffer.readableBytes()));
          }
          super.loadRecordBatch(
              new ArrowRecordBatch(packed.getLength(), packed.getNodes(), copies));
        } finally {
          copies.forEach(ArrowBuf::close);
        }
      }
    };
  }

  private static void set(FieldVector vector, int row, @Nullable Object value) {
    if (value == null) {
      vector.setNull(row);
    } else if (vector instanceof BigIntVector longs) {
      longs.setSafe(row, ((Number) value).longValue());
    } else if (vector instanceof IntVector integers) {
      integers.setSafe(row, ((Number) value).intValue());
    } else if (vector instanceof Float8Vector doubles) {
      doubles.setSafe(row, ((Number) value).doubleValue());
    } else if (vector instanceof LargeVarBinaryVector bytes) {
      bytes.setSafe(row, (byte[]) value);
    } else if (vector instanceof ListVector lists && value instanceof List<?> items) {
      int first = lists.startNewValue(row);
      for (int i = 0; i < items.size(); i++) {
        set(lists.getDataVector(), first + i, items.get(i));
      }
      lists.endValue(row, items.size());
    } else {
      ((VarCharVector) vector).setSafe(row, value.toString().getBytes(UTF_8));
    }
  }
}

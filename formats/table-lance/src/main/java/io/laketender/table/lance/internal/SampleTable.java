package io.laketender.table.lance.internal;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.roaringbitmap.RoaringBitmap;

/** Writes a table as a trickle of small commits leaves one, for trying Laketender out. */
public final class SampleTable {
  private static final int APPENDS = 240;
  private static final int ROWS_PER_APPEND = 500;
  private static final int APPENDS_PER_DELETE = 20;
  private static final Duration AGE = Duration.ofDays(30);
  private static final Duration BETWEEN_COMMITS = Duration.ofHours(2);
  private static final List<String> KINDS = List.of("view", "click", "search", "purchase");
  private static final Schema SCHEMA =
      new Schema(
          List.of(
              Field.notNullable("id", MinorType.BIGINT.getType()),
              Field.nullable("kind", MinorType.VARCHAR.getType()),
              Field.nullable("page", MinorType.VARCHAR.getType()),
              Field.nullable("score", MinorType.FLOAT8.getType())));

  private SampleTable() {}

  /** Creates the table, with commits that are dated weeks before the clock's time. */
  public static void write(ObjectStore store, Location folder, Clock clock) {
    TableWriter table = new TableWriter(store, folder, SCHEMA);
    Random random = new Random(0);
    try (BufferAllocator allocator = new RootAllocator();
        VectorSchemaRoot batch = VectorSchemaRoot.create(SCHEMA, allocator)) {
      for (int append = 0; append < APPENDS; append++) {
        Clock then = Clock.offset(clock, BETWEEN_COMMITS.multipliedBy(append).minus(AGE));
        fill(batch, (long) append * ROWS_PER_APPEND, random);
        long fragment = table.append(batch, then);
        if (append % APPENDS_PER_DELETE == APPENDS_PER_DELETE - 1) {
          table.delete(fragment, RoaringBitmap.bitmapOfRange(0, ROWS_PER_APPEND / 2), then);
        }
      }
    }
  }

  private static void fill(VectorSchemaRoot batch, long firstId, Random random) {
    batch.allocateNew();
    for (int row = 0; row < ROWS_PER_APPEND; row++) {
      ((BigIntVector) batch.getVector("id")).setSafe(row, firstId + row);
      setText(batch, "kind", row, KINDS.get(random.nextInt(KINDS.size())));
      setText(batch, "page", row, "/catalog/items/" + random.nextInt(10_000));
      ((Float8Vector) batch.getVector("score")).setSafe(row, random.nextDouble());
    }
    batch.setRowCount(ROWS_PER_APPEND);
  }

  private static void setText(VectorSchemaRoot batch, String column, int row, String text) {
    ((VarCharVector) batch.getVector(column)).setSafe(row, text.getBytes(StandardCharsets.UTF_8));
  }
}

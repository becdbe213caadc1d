package io.laketender.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.storage.Location;
import io.laketender.executor.internal.storage.TaskStore;
import io.laketender.format.parquet.internal.ParquetFiles;
import io.laketender.format.parquet.internal.model.Column;
import io.laketender.format.parquet.internal.model.DataFile;
import io.laketender.format.parquet.internal.model.DeleteFile;
import io.laketender.format.parquet.internal.model.Layout;
import io.laketender.format.parquet.internal.model.Rewrite;
import io.laketender.format.parquet.internal.model.SortOrder;
import io.laketender.format.parquet.internal.model.WriteOptions;
import io.laketender.testkit.InMemoryStore;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.CRC32;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.roaringbitmap.RoaringBitmap;

/** Damage to the footers and pages of files that DuckDB wrote, and to deletion vectors. */
@Timeout(600)
class DamagedParquetTest {
  private static final Location FOLDER = new Location(Simulation.SCHEME, "bucket", "lake");
  private static final Location FILE = FOLDER.resolve("damaged.parquet");
  private static final int ROWS = 300;
  private static final byte[] MAGIC = {'P', 'A', 'R', '1'};

  /** Starting DuckDB takes far longer than a round of our own parsers. */
  private static final int ROUNDS_PER_DUCKDB_ROUND = 12;

  private static final List<Column> COLUMNS =
      List.of(
          Column.of(1, "id", "int64"),
          Column.of(2, "kind", "varchar"),
          Column.of(3, "text", "varchar"),
          Column.of(4, "score", "float64"),
          Column.of(5, "flag", "boolean"),
          new Column(6, "list", "list", null, List.of(Column.of(7, "element", "int32"))));

  private final InMemoryStore store = new InMemoryStore();

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "uncompressed, V1",
    "uncompressed, V2",
    "snappy, V1",
    "zstd, V2",
    "gzip, V1",
    "lz4_raw, V1"
  })
  void aDamagedDataFileIsRewrittenOrNamed(String codec, String version) {
    byte[] valid =
        written(
            """
            SELECT i AS id, 'kind' || i % 3 AS kind, 'text ' || i AS text, nullif(i, 7) / 4 AS score,
              i % 2 = 0 AS flag, range(i % 4)::INTEGER[] AS list
            FROM range(300) r(i)
            """,
            "FIELD_IDS {id: 1, kind: 2, text: 3, score: 4, flag: 5, list: {__duckdb_field_id: 6,"
                + " element: 7}},"
                + " COMPRESSION %s, PARQUET_VERSION %s".formatted(codec, version));
    Layout layout = new Layout(COLUMNS, SortOrder.none(), WriteOptions.defaults(), FOLDER);
    DataFile whole = new DataFile(FILE, valid.length, ROWS, 0L, 1, null, null, List.of());
    DataFile withDeletes =
        new DataFile(FILE, valid.length, ROWS, 0L, 1, null, null, List.of(3L, 200L));

    fuzz(
        valid,
        Damage.ROUNDS,
        files -> files.rewrite(new Rewrite(Rewrite.Kind.MERGE, layout, List.of(whole, whole))));
    fuzz(
        valid,
        Damage.ROUNDS,
        files ->
            files.rewrite(new Rewrite(Rewrite.Kind.DROP_DELETED, layout, List.of(withDeletes))));
    fuzz(
        valid,
        Damage.ROUNDS / ROUNDS_PER_DUCKDB_ROUND,
        files -> files.verify(FILE, valid.length, null, ROWS, true));
  }

  @Test
  void aDamagedDeleteFileIsReadOrNamed() {
    byte[] valid =
        written(
            "SELECT 'file' AS file_path, i * 3 AS pos, i % 2 AS "
                + LakeFiles.SNAPSHOT_ID
                + " FROM range(100) r(i)",
            "COMPRESSION uncompressed");

    fuzz(
        valid,
        5 * Damage.ROUNDS,
        files -> files.readDeletes(new DeleteFile(FILE, valid.length, DeleteFile.Format.PARQUET)));
  }

  @Test
  void aDamagedDeletionVectorIsReadOrNamed() {
    RoaringBitmap positions = RoaringBitmap.bitmapOf(1, 5, 70_000);
    ByteBuffer vector = ByteBuffer.allocate(16 + positions.serializedSizeInBytes());
    positions.serialize(
        vector.putInt(0xD1D33964).order(ByteOrder.LITTLE_ENDIAN).putLong(1).putInt(0));
    DeleteFile file = new DeleteFile(FILE, vector.capacity() + 8, DeleteFile.Format.PUFFIN);

    fuzz(
        vector.array(),
        5 * Damage.ROUNDS,
        files -> {
          // With a checksum that fits, so that the damage reaches the bitmaps.
          byte[] damaged = store.readAll(FILE);
          CRC32 crc = new CRC32();
          crc.update(damaged);
          store.put(
              FILE,
              ByteBuffer.allocate(damaged.length + 8)
                  .putInt(damaged.length)
                  .put(damaged)
                  .putInt((int) crc.getValue())
                  .array());
          files.readDeletes(file);
        });
  }

  @Test
  void aSchemaThatNestsWithoutEndIsRefused() throws IOException {
    SchemaElement group =
        new SchemaElement("group")
            .setNum_children(1)
            .setRepetition_type(FieldRepetitionType.OPTIONAL);
    List<SchemaElement> schema = new ArrayList<>(Collections.nCopies(50_000, group));
    schema.add(
        new SchemaElement("leaf")
            .setType(Type.INT32)
            .setRepetition_type(FieldRepetitionType.OPTIONAL));
    ByteArrayOutputStream footer = new ByteArrayOutputStream();
    Util.writeFileMetaData(new FileMetaData(1, schema, 0, List.of()), footer);

    assertThatThrownBy(() -> verifyWithFooter(footer.toByteArray()))
        .hasMessageContainingAll(FILE.name(), "deeper than 100");
  }

  @Test
  void anUnknownFieldThatNestsWithoutEndIsRefused() {
    byte[] structs = new byte[200_000];
    Arrays.fill(structs, (byte) 0xFC);

    assertThatThrownBy(() -> verifyWithFooter(structs))
        .hasMessageContainingAll(FILE.name(), "cannot be parsed");
  }

  private void verifyWithFooter(byte[] footer) {
    ByteBuffer file = ByteBuffer.allocate(footer.length + 12).order(ByteOrder.LITTLE_ENDIAN);
    store.put(FILE, file.put(MAGIC).put(footer).putInt(footer.length).put(MAGIC).array());
    new ParquetFiles(Damage.context(store, folder)).verify(FILE, file.capacity(), null, 0, false);
  }

  private void fuzz(byte[] valid, int rounds, Consumer<ParquetFiles> work) {
    TaskStore output = new TaskStore(store, Long.MAX_VALUE, () -> {});
    ParquetFiles files = new ParquetFiles(Damage.context(output, folder));
    store.put(FILE, valid);
    work.accept(files);
    Dice dice = new Dice(valid.length);
    int refused = 0;
    for (int round = 0; round < rounds; round++) {
      store.put(FILE, Damage.of(valid, dice));
      refused += Damage.isRefused(FILE.name(), round, () -> work.accept(files)) ? 1 : 0;
      store.delete(output.handOver());
    }
    assertThat(refused).isPositive();
  }

  private byte[] written(String query, String options) {
    Path file = folder.resolve("valid.parquet");
    LakeFiles.DUCKDB.execute("COPY (%s) TO '%s' (FORMAT parquet, %s)", query, file, options);
    return Unchecked.get(() -> Files.readAllBytes(file));
  }
}

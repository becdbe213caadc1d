package io.laketender.format.parquet.internal;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.storage.Location;
import io.laketender.format.parquet.internal.model.DataFile;
import io.laketender.format.parquet.internal.model.DatedDeletes;
import io.laketender.format.parquet.internal.model.DeleteFile;
import io.laketender.format.parquet.internal.model.Deletion;
import io.laketender.format.parquet.internal.model.WrittenDeletes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.roaringbitmap.RoaringBitmap;

class DeletesAndChecksTest {
  @TempDir Path folder;
  private Bench bench;

  @BeforeEach
  void open() {
    bench = new Bench(folder);
  }

  @AfterEach
  void close() {
    bench.close();
  }

  @Test
  void writesEachPositionOnceInOrderWithItsEarliestSnapshot() {
    WrittenDeletes written =
        bench.files.writeDeletes(
            Location.of(folder),
            Location.parse("/data.parquet"),
            new DatedDeletes(
                List.of(), List.of(new Deletion(9, 4L), new Deletion(2, 8L), new Deletion(2, 6L))));

    assertThat(bench.query("FROM '" + written.location() + "'"))
        .containsExactly("/data.parquet|2|6", "/data.parquet|9|4");
    assertThat(
            bench.query(
                "SELECT name, field_id FROM parquet_schema('%s') OFFSET 1"
                    .formatted(written.location())))
        .containsExactly(
            "file_path|2147483646", "pos|2147483645", "_ducklake_internal_snapshot_id|2147483539");
    assertThat(List.of(written.deleteCount(), written.firstSnapshot(), written.lastSnapshot()))
        .containsExactly(2L, 4L, 6L);
    bench.files.verify(written.location(), written.sizeBytes(), written.footerSize(), 2, true);
  }

  @Test
  void ignoresAThirdColumnThatIsNotTheSnapshot() {
    DataFile file =
        bench.append(
            "SELECT 'f' AS file_path, range * 2 AS pos, 5::BIGINT AS row FROM range(2)",
            "PARQUET_VERSION V2");

    assertThat(
            bench.files.readDeletes(
                new DeleteFile(file.location(), file.sizeBytes(), DeleteFile.Format.PARQUET)))
        .containsExactly(new Deletion(0, null), new Deletion(2, null));
  }

  @Test
  void readsADeletionVectorAndChecksItsCrc() throws IOException {
    ByteBuffer blob = vector(1, 70_000);
    Path path = Files.write(folder.resolve("vector.puffin"), blob.array());
    DeleteFile vector =
        new DeleteFile(Location.of(path), blob.capacity(), DeleteFile.Format.PUFFIN);

    assertThat(bench.files.readDeletes(vector))
        .containsExactly(new Deletion(1, null), new Deletion(70_000, null));

    Files.write(path, blob.put(blob.capacity() - 5, (byte) 3).array());
    assertThatThrownBy(() -> bench.files.readDeletes(vector))
        .hasMessageContaining("fails its checksum");
  }

  @Test
  void datesAPositionByTheFirstVectorOfAPuffinFileThatHasIt() throws IOException {
    byte[] magic = "PFA1".getBytes(UTF_8);
    byte[] later = vector(1, 2, 7).array();
    byte[] earlier = vector(2).array();
    String blob =
        "{'type': 'deletion-vector-v1', 'offset': %d, 'length': %d, 'properties':"
            + " {'ducklake-snapshot-id': '%d'}}";
    byte[] footer =
        ("{'blobs': ["
                + blob.formatted(4, later.length, 12)
                + ", "
                + blob.formatted(4 + later.length, earlier.length, 9)
                + "]}")
            .replace('\'', '"')
            .getBytes(UTF_8);
    ByteBuffer file =
        ByteBuffer.allocate(20 + later.length + earlier.length + footer.length)
            .order(LITTLE_ENDIAN);
    file.put(magic)
        .put(later)
        .put(earlier)
        .put(magic)
        .put(footer)
        .putInt(footer.length)
        .putInt(0)
        .put(magic);
    Path path = Files.write(folder.resolve("vectors.puffin"), file.array());

    assertThat(
            bench.files.readDeletes(
                new DeleteFile(Location.of(path), file.capacity(), DeleteFile.Format.PUFFIN)))
        .containsExactly(new Deletion(2, 9L), new Deletion(1, 12L), new Deletion(7, 12L));
  }

  @Test
  void verifyComparesSizesAndRowsWithTheCatalog() {
    DataFile file = bench.append("FROM range(5)");

    assertThatThrownBy(() -> bench.files.verify(file.location(), 1, null, 5, false))
        .hasMessageContaining("it has %d bytes, not 1", file.sizeBytes());
    assertThatThrownBy(() -> bench.files.verify(file.location(), file.sizeBytes(), 1L, 5, false))
        .hasMessageContaining("its footer has");
    assertThatThrownBy(() -> bench.files.verify(file.location(), file.sizeBytes(), null, 6, false))
        .hasMessageContaining("it has 5 rows, not 6");
    assertThatThrownBy(
            () -> bench.files.verify(Location.of(folder.resolve("absent")), 1, null, 5, false))
        .hasMessageContaining("no such file");
  }

  @Test
  void onlyAFullVerifyFindsADamagedPage() throws IOException {
    DataFile file = bench.append("SELECT range, NULL::INT AS other FROM range(500)");
    Path path = Path.of(file.location().toString());
    byte[] bytes = Files.readAllBytes(path);
    Arrays.fill(bytes, 40, 400, (byte) 0xFF);
    Files.write(path, bytes);

    bench.files.verify(file.location(), file.sizeBytes(), null, 500, false);
    assertThatThrownBy(() -> bench.files.verify(file.location(), file.sizeBytes(), null, 500, true))
        .hasMessageContaining(path + " is damaged: its values cannot be decoded");
  }

  private static ByteBuffer vector(int... positions) {
    RoaringBitmap bitmap = RoaringBitmap.bitmapOf(positions);
    ByteBuffer blob = ByteBuffer.allocate(24 + bitmap.serializedSizeInBytes());
    blob.putInt(blob.capacity() - 8).putInt(0xD1D33964).order(LITTLE_ENDIAN).putLong(1).putInt(0);
    bitmap.serialize(blob);
    CRC32 crc = new CRC32();
    crc.update(blob.array(), 4, blob.capacity() - 8);
    return blob.order(ByteOrder.BIG_ENDIAN).putInt((int) crc.getValue());
  }
}

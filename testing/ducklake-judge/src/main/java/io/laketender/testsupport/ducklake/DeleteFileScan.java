package io.laketender.testsupport.ducklake;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.roaringbitmap.RoaringBitmap;

/** SQL that lists a delete file's positions, each with the snapshot that the file names, if any. */
final class DeleteFileScan {
  private static final int VECTOR_MAGIC_END = 8;

  private DeleteFileScan() {}

  static String positions(Database duckDb, Catalog catalog, Row file) {
    Path path = catalog.pathOf(file);
    if (file.text("format").equals("puffin")) {
      return "SELECT unnest(%s) AS position, NULL::BIGINT AS snapshot_id".formatted(vector(path));
    }
    String scan = "read_parquet(%s, hive_partitioning = false)".formatted(Database.literal(path));
    boolean dated =
        duckDb.query("DESCRIBE FROM " + scan).stream()
            .anyMatch(
                column -> column.text("column_name").equals("_ducklake_internal_snapshot_id"));
    return "SELECT #2 AS position, %s AS snapshot_id FROM %s"
        .formatted(dated ? "#3" : "NULL::BIGINT", scan);
  }

  /** SQL cannot decode a Roaring bitmap, so this one step is Java. */
  private static List<Long> vector(Path path) {
    try {
      ByteBuffer bytes =
          ByteBuffer.wrap(Files.readAllBytes(path)).order(LITTLE_ENDIAN).position(VECTOR_MAGIC_END);
      List<Long> positions = new ArrayList<>();
      for (long left = bytes.getLong(); left > 0; left--) {
        long high = (long) bytes.getInt() << Integer.SIZE;
        RoaringBitmap bitmap = new RoaringBitmap();
        bitmap.deserialize(bytes.slice());
        bytes.position(bytes.position() + bitmap.serializedSizeInBytes());
        bitmap.stream().forEach(low -> positions.add(high | Integer.toUnsignedLong(low)));
      }
      return positions;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

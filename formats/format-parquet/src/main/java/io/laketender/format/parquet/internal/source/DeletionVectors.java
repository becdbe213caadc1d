package io.laketender.format.parquet.internal.source;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.laketender.core.DamagedFileException;
import io.laketender.core.LaketenderException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.format.parquet.internal.page.InputFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.zip.CRC32;
import org.roaringbitmap.RoaringBitmap;

/**
 * Reads deletion vectors: a bare one, or a Puffin file with one for each snapshot that deleted.
 *
 * @see <a href="https://iceberg.apache.org/puffin-spec/">Puffin</a>
 */
final class DeletionVectors {
  private static final int VECTOR_MAGIC = 0xD1D33964;
  private static final int PUFFIN_MAGIC = 0x50464131; // "PFA1"

  /** The footer's length, its flags and the magic. */
  private static final int TRAILER_BYTES = 12;

  private static final ObjectMapper JSON = new ObjectMapper();

  private DeletionVectors() {}

  static void read(InputFile file, DeleteFiles.Sink sink) {
    ByteBuffer bytes = file.read(0, Math.toIntExact(file.size())).order(ByteOrder.BIG_ENDIAN);
    try {
      if (bytes.getInt(0) != PUFFIN_MAGIC) {
        positions(file, bytes).stream().forEach(position -> sink.accept(position, null));
        return;
      }
      // Each vector has all that was deleted up to its snapshot.
      RoaringBitmap earlier = new RoaringBitmap();
      for (Map.Entry<Long, ByteBuffer> vector : vectors(file, bytes).entrySet()) {
        RoaringBitmap added = RoaringBitmap.andNot(positions(file, vector.getValue()), earlier);
        added.stream().forEach(position -> sink.accept(position, vector.getKey()));
        earlier.or(added);
      }
    } catch (LaketenderException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      throw new DamagedFileException(
          file.location(), "it cannot be decoded (" + e.getMessage() + ")", e);
    }
  }

  private static SortedMap<Long, ByteBuffer> vectors(InputFile file, ByteBuffer bytes)
      throws IOException {
    int end = bytes.limit() - TRAILER_BYTES;
    if (bytes.getInt(end + 2 * Integer.BYTES) != PUFFIN_MAGIC) {
      throw new IOException("it does not end in a Puffin footer");
    }
    if (bytes.getInt(end + Integer.BYTES) != 0) {
      throw unknown(file);
    }
    int length = Integer.reverseBytes(bytes.getInt(end));
    SortedMap<Long, ByteBuffer> vectors = new TreeMap<>();
    for (JsonNode blob :
        JSON.readTree(bytes.array(), bytes.arrayOffset() + end - length, length)
            .required("blobs")) {
      JsonNode snapshot = blob.path("properties").path("ducklake-snapshot-id");
      if (!blob.path("type").asText().equals("deletion-vector-v1") || snapshot.isMissingNode()) {
        throw unknown(file);
      }
      ByteBuffer vector =
          bytes.slice(blob.required("offset").asInt(), blob.required("length").asInt());
      if (vectors.put(Long.parseLong(snapshot.asText()), vector) != null) {
        throw new IOException("it has two vectors of one snapshot");
      }
    }
    return vectors;
  }

  /** A vector is a length, a magic, 32-bit Roaring bitmaps by their high key, and a CRC. */
  private static RoaringBitmap positions(InputFile file, ByteBuffer blob) throws IOException {
    if (blob.getInt(Integer.BYTES) != VECTOR_MAGIC) {
      throw unknown(file);
    }
    ByteBuffer bitmaps = blob.slice(Integer.BYTES, blob.getInt(0));
    CRC32 crc = new CRC32();
    crc.update(bitmaps.duplicate());
    if ((int) crc.getValue() != blob.getInt(Integer.BYTES + bitmaps.limit())) {
      throw new IOException("it fails its checksum");
    }
    bitmaps.position(Integer.BYTES).order(LITTLE_ENDIAN);
    RoaringBitmap positions = new RoaringBitmap();
    for (long left = bitmaps.getLong(); left > 0; left--) {
      int high = bitmaps.getInt();
      RoaringBitmap lows = new RoaringBitmap();
      lows.deserialize(bitmaps.slice());
      bitmaps.position(bitmaps.position() + lows.serializedSizeInBytes());
      if (!lows.isEmpty() && (high != 0 || lows.last() < 0)) {
        throw new IOException("it lists a position beyond 2^31");
      }
      positions.or(lows);
    }
    return positions;
  }

  private static UnsupportedTableException unknown(InputFile file) {
    return new UnsupportedTableException(
        file.location() + " is not a deletion vector of a known kind; upgrade Laketender");
  }
}

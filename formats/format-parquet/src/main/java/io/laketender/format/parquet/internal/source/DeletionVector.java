package io.laketender.format.parquet.internal.source;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.laketender.core.DamagedFileException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.storage.ObjectStore;
import io.laketender.format.parquet.internal.model.DeleteFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.stream.LongStream;
import java.util.zip.CRC32;
import org.roaringbitmap.RoaringBitmap;

/** Reads a bare deletion vector: a length, a magic, 32-bit Roaring bitmaps by high key, a CRC. */
final class DeletionVector {
  private static final int MAGIC = 0xD1D33964;

  private DeletionVector() {}

  static long[] positions(ObjectStore store, DeleteFile file) {
    ByteBuffer blob = ByteBuffer.allocate(Math.toIntExact(file.sizeBytes()));
    store.read(file.location(), 0, blob);
    if (blob.capacity() < 2 * Integer.BYTES || blob.getInt(Integer.BYTES) != MAGIC) {
      throw new UnsupportedTableException(
          file.location() + " is not a deletion vector of a known kind; upgrade Laketender");
    }
    try {
      ByteBuffer vector = blob.clear().slice(Integer.BYTES, blob.getInt(0));
      CRC32 crc = new CRC32();
      crc.update(vector.duplicate());
      if ((int) crc.getValue() != blob.getInt(Integer.BYTES + vector.limit())) {
        throw new IOException("it fails its checksum");
      }
      return positions(vector.position(Integer.BYTES).order(LITTLE_ENDIAN));
    } catch (IOException | RuntimeException e) {
      throw new DamagedFileException(
          file.location(), "it cannot be decoded (" + e.getMessage() + ")", e);
    }
  }

  private static long[] positions(ByteBuffer bitmaps) throws IOException {
    LongStream.Builder positions = LongStream.builder();
    for (long left = bitmaps.getLong(); left > 0; left--) {
      long high = (long) bitmaps.getInt() << Integer.SIZE;
      RoaringBitmap lows = new RoaringBitmap();
      lows.deserialize(bitmaps.slice());
      bitmaps.position(bitmaps.position() + lows.serializedSizeInBytes());
      lows.stream().forEach(low -> positions.add(high | Integer.toUnsignedLong(low)));
    }
    return positions.build().toArray();
  }
}

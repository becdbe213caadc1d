package io.laketender.table.lance.internal.layout;

import com.google.protobuf.ByteString;
import io.laketender.core.DamagedFileException;
import io.laketender.core.storage.Location;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.roaringbitmap.RoaringBitmap;

/** Decodes and encodes the Roaring bitmaps in which Lance lists rows and fragments. */
public final class Bitmaps {
  private Bitmaps() {}

  /** The bitmap in {@code bytes}, which are all or part of {@code file}. */
  public static RoaringBitmap decode(Location file, ByteBuffer bytes) {
    RoaringBitmap bitmap = new RoaringBitmap();
    try {
      bitmap.deserialize(bytes);
      if (!bitmap.validate()) {
        throw new IOException("its containers contradict their headers");
      }
    } catch (IOException | RuntimeException e) {
      throw new DamagedFileException(file, "a Roaring bitmap in it cannot be read", e);
    }
    return bitmap;
  }

  public static ByteString encode(RoaringBitmap bitmap) {
    ByteBuffer bytes = ByteBuffer.allocate(bitmap.serializedSizeInBytes());
    bitmap.serialize(bytes);
    return ByteString.copyFrom(bytes.array());
  }
}

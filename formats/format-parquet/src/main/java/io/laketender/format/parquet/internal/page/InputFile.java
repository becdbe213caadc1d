package io.laketender.format.parquet.internal.page;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.format.parquet.internal.crypto.FileKey;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A file to read.
 *
 * @param location what errors name
 * @param key null unless it is encrypted
 */
public record InputFile(Location location, long size, @Nullable FileKey key, Reader reader) {
  /** Fills all that remains of a buffer from a position on. */
  public interface Reader {
    void read(long position, ByteBuffer target);
  }

  public static InputFile of(
      ObjectStore store, Location location, long size, @Nullable FileKey key) {
    return new InputFile(
        location, size, key, (position, target) -> store.read(location, position, target));
  }

  /** A range of the file, as little-endian bytes. */
  public ByteBuffer read(long position, int length) {
    ByteBuffer bytes = ByteBuffer.allocate(length);
    reader.read(position, bytes);
    return bytes.clear().order(LITTLE_ENDIAN);
  }
}

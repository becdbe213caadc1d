package io.laketender.core.storage;

import java.nio.ByteBuffer;

/** Writes one object that appears whole or not at all. Used by one thread at a time. */
public interface ObjectWriter extends AutoCloseable {
  /** Appends all that remains of {@code bytes}, which the caller may reuse afterwards. */
  void write(ByteBuffer bytes);

  /**
   * Appends a range of another object. The default streams it from {@code store}; a store may do
   * better.
   */
  default void append(ObjectStore store, Location source, long position, long length) {
    ByteBuffer buffer = ByteBuffer.allocate((int) Math.min(length, 8 << 20));
    for (long done = 0; done < length; done += buffer.capacity()) {
      buffer.clear().limit((int) Math.min(buffer.capacity(), length - done));
      store.read(source, position + done, buffer);
      write(buffer.flip());
    }
  }

  /** Makes the object durable and visible. */
  void finish();

  /** Aborts the write unless it was finished, leaving nothing behind. */
  @Override
  void close();
}

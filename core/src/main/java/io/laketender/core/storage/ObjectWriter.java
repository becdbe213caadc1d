package io.laketender.core.storage;

import java.nio.ByteBuffer;

/**
 * Writes one object that appears whole or not at all. Used by one thread at a time.
 *
 * <p>A transient failure loses nothing that {@link #size} counts: the caller may offer the rest
 * again, or repeat {@link #finish}. A writer that cannot carry on reports a permanent failure.
 */
public interface ObjectWriter extends AutoCloseable {
  /**
   * Appends all that remains of {@code bytes}, which the caller may reuse afterwards. Its position
   * moves past what was accepted, also when the call fails.
   */
  void write(ByteBuffer bytes);

  /**
   * Appends a range of another object. The default streams it from {@code store}; a store may do
   * better, and may read the range as late as {@link #finish}.
   */
  default void append(ObjectStore store, Location source, long position, long length) {
    ByteBuffer buffer = ByteBuffer.allocate((int) Math.min(length, 8 << 20));
    for (long done = 0; done < length; done += buffer.capacity()) {
      buffer.clear().limit((int) Math.min(buffer.capacity(), length - done));
      store.read(source, position + done, buffer);
      write(buffer.flip());
    }
  }

  /** The number of bytes accepted so far. */
  long size();

  /** Makes the object durable and visible. */
  void finish();

  /** Aborts the write unless it was finished, leaving nothing behind. */
  @Override
  void close();
}

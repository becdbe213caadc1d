package io.laketender.storage.s3;

import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Hands the buffers of parts that were sent to the next parts. They live too long to be collected
 * cheaply. The references are weak, so an idle store holds none.
 */
final class PartBuffers {
  private final Queue<WeakReference<byte[]>> spare = new ConcurrentLinkedQueue<>();

  ByteBuffer take(int capacity) {
    for (WeakReference<byte[]> next = spare.poll(); next != null; next = spare.poll()) {
      byte[] buffer = next.get();
      if (buffer != null && buffer.length == capacity) {
        return ByteBuffer.wrap(buffer);
      }
    }
    return ByteBuffer.allocate(capacity);
  }

  void giveBack(byte[] buffer) {
    spare.add(new WeakReference<>(buffer));
  }
}

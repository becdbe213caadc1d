package io.laketender.storage.azure;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import java.nio.ByteBuffer;

/**
 * Cuts written bytes and appended ranges into blocks. A small blob is one request. A large range is
 * copied by the service; smaller ones pass through the buffer.
 */
final class AzureWriter implements ObjectWriter {
  private static final int SMALLEST_BLOCK = 1 << 20;
  private static final int LARGEST_FIRST_BLOCK = 4 << 20;
  private static final long COPIED_BLOCK = 64 << 20;
  private static final int BLOCKS_PER_GROWTH = 2000;
  private static final int BLOCKS_IN_FLIGHT = 4;

  private final BlobRequests requests;
  private final BlockUpload upload;
  private final Location location;
  private final long memory;

  private ByteBuffer buffer = ByteBuffer.allocate(0);

  /** Follows the buffer. It is held back because the next range may continue it. */
  private Range pending;

  private long size;
  private boolean finished;

  AzureWriter(BlobRequests requests, BlockUpload upload, Location location, long memory) {
    this.requests = requests;
    this.upload = upload;
    this.location = location;
    this.memory = memory;
    pending = new Range(location, 0, 0);
  }

  @Override
  public void write(ByteBuffer bytes) {
    while (bytes.hasRemaining()) {
      settlePending();
      int count = reserve(bytes.remaining());
      buffer.put(bytes.slice(bytes.position(), count));
      bytes.position(bytes.position() + count);
      size += count;
    }
  }

  @Override
  public void append(ObjectStore store, Location source, long position, long length) {
    if (!AzureStorageModule.SCHEMES.contains(source.scheme())) {
      ObjectWriter.super.append(store, source, position, length);
      return;
    }
    if (pending.source().equals(source) && pending.end() == position) {
      pending = pending.first(pending.length() + length);
    } else if (length > 0) {
      settlePending();
      pending = new Range(source, position, length);
    }
    size += length;
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public void finish() {
    if (finished) {
      return;
    }
    settlePending();
    if (upload.blocks() == 0) {
      requests.put(location, buffer.array(), buffer.position());
    } else {
      sendBuffer();
      upload.commit();
    }
    finished = true;
  }

  @Override
  public void close() {
    upload.abandon();
  }

  /** Each step either succeeds or changes nothing, so that the call can be repeated. */
  private void settlePending() {
    while (pending.length() > 0) {
      Range next = pending.first(Math.min(pending.length(), COPIED_BLOCK));
      pending = pending.after(copy(next) ? next.length() : download(next));
    }
  }

  private boolean copy(Range range) {
    if (!requests.copies() || range.length() < (long) SMALLEST_BLOCK * growth()) {
      return false;
    }
    sendBuffer();
    return upload.copy(range);
  }

  private int download(Range range) {
    int count = reserve(range.length());
    requests.get(range.first(count), buffer.slice(buffer.position(), count));
    buffer.position(buffer.position() + count);
    return count;
  }

  /**
   * Makes room for as many of the {@code wanted} bytes as fit in the block, and returns how many.
   */
  private int reserve(long wanted) {
    if (buffer.position() >= blockSize()) {
      sendBuffer();
    }
    int count = (int) Math.min(wanted, blockSize() - buffer.position());
    if (buffer.remaining() < count) {
      // A buffer that grows is there twice for a moment.
      upload.awaitAtMost(Math.max(0, Math.min(BLOCKS_IN_FLIGHT, memory / blockSize() - 2)));
      int roomy = Math.min(2 * buffer.capacity(), blockSize());
      buffer = ByteBuffer.allocate(Math.max(buffer.position() + count, roomy)).put(buffer.flip());
    }
    return count;
  }

  private void sendBuffer() {
    if (buffer.position() > 0) {
      upload.send(buffer.array(), buffer.position());
      buffer = ByteBuffer.allocate(0);
    }
  }

  private int blockSize() {
    return (int) Math.max(SMALLEST_BLOCK, Math.min(LARGEST_FIRST_BLOCK, memory / 4)) * growth();
  }

  /** Blocks grow as they go, so that the 50,000 that Azure allows hold 300 GiB at least. */
  private int growth() {
    return 1 + upload.blocks() / BLOCKS_PER_GROWTH;
  }
}

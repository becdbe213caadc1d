package io.laketender.storage.s3;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import io.laketender.core.storage.SpareArrays;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Cuts written bytes and appended ranges into parts. A small object is one PUT. A range that is
 * large enough to be a part is copied by the server; smaller ones pass through the buffer.
 */
final class S3Writer implements ObjectWriter {
  /** How an upload may be cut. */
  enum Parts {
    SENT_OR_COPIED,
    SENT,
    SENT_IN_EQUAL_SIZES
  }

  private static final int SMALLEST_PART = 5 << 20;
  private static final int EQUAL_PART = 16 << 20;
  private static final long COPIED_PART = 128 << 20;
  private static final int PARTS_PER_GROWTH = 500;

  private final S3Requests requests;
  private final Transfers transfers;
  private final Location location;
  private final Parts parts;
  private final long memory;

  private @Nullable MultipartUpload upload;
  private ByteBuffer buffer = ByteBuffer.allocate(0);

  /** Follows the buffer. It is held back because the next range may continue it. */
  private Range pending;

  private long size;
  private boolean ended;

  S3Writer(S3Requests requests, Transfers transfers, Location location, Parts parts, long memory) {
    this.requests = requests;
    this.transfers = transfers;
    this.location = location;
    this.parts = parts;
    this.memory = memory;
    pending = new Range(location, 0, 0);
  }

  @Override
  public void write(ByteBuffer bytes) {
    while (bytes.hasRemaining()) {
      settlePending();
      int count = Math.min(bytes.remaining(), makeRoom());
      reserve(count);
      buffer.put(bytes.slice(bytes.position(), count));
      bytes.position(bytes.position() + count);
      size += count;
    }
  }

  @Override
  public void append(ObjectStore store, Location source, long position, long length) {
    if (!S3Store.canonicalScheme(source).equals(S3Store.canonicalScheme(location))) {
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
    if (ended) {
      return;
    }
    settlePending();
    if (upload == null) {
      requests.put(location, buffer.array(), buffer.position(), false);
    } else {
      sendBuffer();
      upload().complete();
    }
    ended = true;
  }

  @Override
  public void close() {
    if (upload != null && !ended) {
      upload.abort();
      ended = true;
    }
  }

  /** Each step either succeeds or changes nothing, so that the call can be repeated. */
  private void settlePending() {
    while (pending.length() > 0) {
      int room = makeRoom();
      boolean copying = parts == Parts.SENT_OR_COPIED;
      long count;
      if (copying && buffer.position() == 0 && pending.length() >= room) {
        count = pending.length() < 2 * COPIED_PART ? pending.length() : COPIED_PART;
        upload().copy(pending.first(count));
      } else {
        // A rest that is too small to copy joins this part; alone it would spoil the next range
        // too.
        boolean joins =
            copying && memory >= 3L * partSize() && pending.length() - room < partSize();
        count = joins ? pending.length() : Math.min(room, pending.length());
        download(pending.first(count));
      }
      pending = pending.after(count);
    }
  }

  private void download(Range range) {
    int count = (int) range.length();
    reserve(count);
    requests.get(range, buffer.slice(buffer.position(), count));
    buffer.position(buffer.position() + count);
  }

  /** Sends the buffer if it is full, and returns how much it lacks of a part. */
  private int makeRoom() {
    if (buffer.position() >= partSize()) {
      sendBuffer();
    }
    return partSize() - buffer.position();
  }

  private void sendBuffer() {
    if (buffer.position() > 0) {
      upload().send(buffer.array(), buffer.position());
      buffer = ByteBuffer.allocate(0);
    }
  }

  private void reserve(int count) {
    if (buffer.remaining() < count) {
      int roomy = upload == null ? Math.min(2 * buffer.capacity(), partSize()) : partSize();
      int capacity = Math.max(buffer.position() + count, roomy);
      if (upload != null) {
        upload.awaitHoldingAtMost(Math.max(0, memory - capacity - buffer.capacity()));
      }
      buffer = ByteBuffer.wrap(SpareArrays.take(capacity, capacity)).put(buffer.flip());
    }
  }

  /** Parts grow as they go, so that the 10,000 that S3 allows hold 500 GiB. */
  private int partSize() {
    if (parts == Parts.SENT_IN_EQUAL_SIZES) {
      return EQUAL_PART;
    }
    return SMALLEST_PART * (1 + (upload == null ? 0 : upload.parts() / PARTS_PER_GROWTH));
  }

  private MultipartUpload upload() {
    if (upload == null) {
      upload = new MultipartUpload(requests, transfers, location);
    }
    return upload;
  }
}

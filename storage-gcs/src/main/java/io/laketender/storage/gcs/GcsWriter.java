package io.laketender.storage.gcs;

import com.google.cloud.RestorableState;
import com.google.cloud.WriteChannel;
import com.google.cloud.storage.BlobInfo;
import com.google.cloud.storage.Storage;
import com.google.cloud.storage.Storage.BlobTargetOption;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Sends a small object in one request, and a larger one as a resumable upload. Each chunk starts
 * from the state captured after the last, so one that failed can simply be sent again.
 */
final class GcsWriter implements ObjectWriter {
  /** Every chunk but the last must be a multiple of this. */
  private static final int CHUNK_UNIT = 256 << 10;

  private static final int LARGEST_CHUNK = 8 << 20;

  private final Storage client;
  private final GcsFailures failures;
  private final Location location;
  private final BlobInfo blob;
  private final int chunkBytes;

  private @Nullable RestorableState<WriteChannel> upload;
  private ByteBuffer buffer = ByteBuffer.allocate(0);
  private long size;
  private boolean finished;

  GcsWriter(Storage client, GcsFailures failures, Location location, long memory) {
    // The client copies each chunk.
    chunkBytes = (int) Math.max(1, Math.min(LARGEST_CHUNK, memory / 2) / CHUNK_UNIT) * CHUNK_UNIT;
    this.client = client;
    this.failures = failures;
    this.location = location;
    blob = BlobInfo.newBuilder(location.authority(), location.path()).build();
  }

  @Override
  public void write(ByteBuffer bytes) {
    while (bytes.hasRemaining()) {
      int count = makeRoom(bytes.remaining());
      buffer.put(bytes.slice(bytes.position(), count));
      bytes.position(bytes.position() + count);
      size += count;
    }
  }

  /** Reads straight into the chunk. */
  @Override
  public void append(ObjectStore store, Location source, long position, long length) {
    for (long done = 0; done < length; ) {
      int count = makeRoom(length - done);
      store.read(source, position + done, buffer.slice(buffer.position(), count));
      buffer.position(buffer.position() + count);
      size += count;
      done += count;
    }
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public void finish() {
    if (upload != null) {
      // The channel would send a full chunk apart from its close, which could not be repeated.
      sendChunkIfFull();
    }
    finished =
        finished
            || failures.call(
                location,
                () -> {
                  if (upload == null) {
                    client.create(
                        blob,
                        buffer.array(),
                        0,
                        buffer.position(),
                        BlobTargetOption.disableGzipContent());
                  } else {
                    sendBuffer().close();
                  }
                  return true;
                });
  }

  /**
   * Closing the channel would publish the object. Left alone, the upload stays unseen and expires.
   */
  @Override
  public void close() {}

  /** Returns how many of the wanted bytes the buffer takes now. */
  private int makeRoom(long wanted) {
    sendChunkIfFull();
    int count = (int) Math.min(wanted, chunkBytes - buffer.position());
    if (buffer.remaining() < count) {
      buffer =
          ByteBuffer.allocate(Math.min(chunkBytes, 2 * (buffer.position() + count)))
              .put(buffer.flip());
    }
    return count;
  }

  private void sendChunkIfFull() {
    if (buffer.position() == chunkBytes) {
      upload = failures.call(location, () -> sendBuffer().capture());
      buffer.clear();
    }
  }

  private WriteChannel sendBuffer() throws IOException {
    if (upload == null) {
      WriteChannel started = client.writer(blob);
      started.setChunkSize(chunkBytes);
      upload = started.capture();
    }
    WriteChannel channel = upload.restore();
    ByteBuffer chunk = buffer.duplicate().flip();
    while (chunk.hasRemaining()) {
      channel.write(chunk);
    }
    return channel;
  }
}

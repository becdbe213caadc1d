package io.laketender.format.parquet.internal.page;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/** The stored bytes of a column chunk: all in memory, or fetched as they are needed. */
public final class ChunkInput extends InputStream {
  private static final int SMALLEST_FETCH = 1 << 20;

  /** Returns at least the wanted bytes, unless the chunk ends sooner. */
  private interface Fetcher {
    ByteBuffer fetch(int unread, int wanted);
  }

  private final Fetcher fetcher;
  private ByteBuffer window;

  private ChunkInput(ByteBuffer window, Fetcher fetcher) {
    this.window = window;
    this.fetcher = fetcher;
  }

  /** Reads what remains of a heap buffer. */
  public static ChunkInput of(ByteBuffer bytes) {
    return new ChunkInput(bytes, (unread, wanted) -> bytes);
  }

  public static ChunkInput fetching(
      ObjectStore store, Location file, Chunk chunk, Scratch scratch) {
    return new ChunkInput(
        ByteBuffer.allocate(0),
        new Fetcher() {
          private long fetchedTo = chunk.start();

          @Override
          public ByteBuffer fetch(int unread, int wanted) {
            long from = fetchedTo - unread;
            int length = (int) Math.min(chunk.end() - from, Math.max(wanted, SMALLEST_FETCH));
            ByteBuffer bytes = ByteBuffer.wrap(scratch.fetched.reserve(length), 0, length);
            store.read(file, from, bytes);
            fetchedTo = from + length;
            return bytes.flip();
          }
        });
  }

  @Override
  public int read() {
    return has(1) ? window.get() & 0xFF : -1;
  }

  @Override
  public int read(byte[] target, int offset, int length) {
    if (!has(length)) {
      return -1;
    }
    window.get(target, offset, length);
    return length;
  }

  /** The next bytes, which are valid until the next call. */
  ByteBuffer take(int length) throws IOException {
    if (!has(length)) {
      throw new IOException("a page runs past the end of its chunk");
    }
    return ChunkReader.take(window, length);
  }

  private boolean has(int length) {
    if (window.remaining() < length) {
      window = fetcher.fetch(window.remaining(), length);
    }
    return window.remaining() >= length;
  }
}

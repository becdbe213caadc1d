package io.laketender.format.parquet.internal.page;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.laketender.format.parquet.internal.crypto.FileKey;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The stored bytes of a column chunk: all in memory, or fetched as they are needed. */
public final class ChunkInput extends InputStream {
  private static final int SMALLEST_FETCH = 1 << 20;

  /** Returns at least the wanted bytes, unless the chunk ends sooner. */
  private interface Fetcher {
    ByteBuffer fetch(int unread, int wanted);
  }

  private final Fetcher fetcher;
  private final @Nullable FileKey key;
  private ByteBuffer window;

  private ChunkInput(ByteBuffer window, @Nullable FileKey key, Fetcher fetcher) {
    this.key = key;
    this.window = window;
    this.fetcher = fetcher;
  }

  /** Reads what remains of a heap buffer. */
  public static ChunkInput of(ByteBuffer bytes, @Nullable FileKey key) {
    return new ChunkInput(bytes, key, (unread, wanted) -> bytes);
  }

  public static ChunkInput fetching(InputFile file, Chunk chunk, Scratch scratch) {
    return fetching(file, chunk.start(), chunk.end(), scratch);
  }

  static ChunkInput fetching(InputFile file, long start, long end, Scratch scratch) {
    return new ChunkInput(
        ByteBuffer.allocate(0),
        file.key(),
        new Fetcher() {
          private long fetchedTo = start;

          @Override
          public ByteBuffer fetch(int unread, int wanted) {
            long from = fetchedTo - unread;
            int length = (int) Math.min(end - from, Math.max(wanted, SMALLEST_FETCH));
            ByteBuffer bytes = ByteBuffer.wrap(scratch.fetched.reserve(length), 0, length);
            file.reader().read(from, bytes);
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
    if (length < 0 || !has(length)) {
      throw new IOException("a page runs past the end of its chunk");
    }
    return ChunkReader.take(window, length);
  }

  @Nullable FileKey key() {
    return key;
  }

  /** The content of the next encrypted module. */
  ByteBuffer decrypt(FileKey with) throws IOException {
    return with.decrypt(take(take(Integer.BYTES).order(LITTLE_ENDIAN).getInt()));
  }

  private boolean has(int length) {
    if (window.remaining() < length) {
      window = fetcher.fetch(window.remaining(), length);
    }
    return window.remaining() >= length;
  }
}

package io.laketender.storage.local;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;

/**
 * Copies ranges of files back to back into another, through a block that stays in the processor's
 * cache.
 *
 * <p>This beats {@code transferTo} and writing from a mapping, which fill the page cache in small
 * steps. Writes to one file take turns, so a second thread would mostly wait for its lock.
 */
final class RangeCopy implements AutoCloseable {
  // Reused, since only a collection frees a direct buffer.
  private static final Deque<ByteBuffer> SPARE_BLOCKS = new ConcurrentLinkedDeque<>();

  private final FileChannel target;
  private final ByteBuffer block;
  private long blockStart;

  RangeCopy(FileChannel target, long targetStart) {
    this.target = target;
    blockStart = targetStart;
    block =
        Objects.requireNonNullElseGet(
                SPARE_BLOCKS.poll(), () -> ByteBuffer.allocateDirect(LocalFiles.BLOCK_BYTES))
            .clear();
  }

  /** Reads a range, and writes every block that it fills. */
  void add(FileChannel source, long position, long length) throws IOException {
    for (long done = 0; done < length; ) {
      int full = LocalFiles.restOfBlock(blockStart);
      block.limit((int) Math.min(full, block.position() + length - done));
      int count = source.read(block, position + done);
      if (count < 0) {
        throw new EOFException("the source has shrunk");
      }
      done += count;
      if (block.position() == full) {
        flush();
      }
    }
  }

  void flush() throws IOException {
    for (block.flip(); block.hasRemaining(); ) {
      blockStart += target.write(block, blockStart);
    }
    block.clear();
  }

  /** Drops what was not flushed. To be called once. */
  @Override
  public void close() {
    SPARE_BLOCKS.push(block);
  }
}

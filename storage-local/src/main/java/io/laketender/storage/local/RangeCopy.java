package io.laketender.storage.local;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Copies a range of one file into another, in blocks that stay in the processor's cache.
 *
 * <p>This beats {@code transferTo}, which fills the page cache in small steps and holds the
 * target's lock while it reads. Here a second thread reads one block while the first writes
 * another.
 */
final class RangeCopy {
  private static final int WORTH_A_HELPER = 8 * LocalFiles.BLOCK_BYTES;

  // Not thread-local: the common pool clears those after a task, and only a collection frees them.
  private static final Deque<ByteBuffer> SPARE_BUFFERS = new ConcurrentLinkedDeque<>();

  private final FileChannel source;
  private final FileChannel target;
  private final long sourceOffset;
  private final long targetEnd;
  private final AtomicLong unclaimed;

  // Guarded by this, which the helper holds for as long as it works.
  private @Nullable Throwable helperFailure;

  private RangeCopy(FileChannel source, long from, FileChannel target, long to, long length) {
    this.source = source;
    this.target = target;
    sourceOffset = from - to;
    targetEnd = to + length;
    unclaimed = new AtomicLong(to);
  }

  /** Throws {@link EOFException} if the source is too short. No write outlasts the call. */
  static void run(FileChannel source, long from, FileChannel target, long to, long length)
      throws IOException {
    RangeCopy copy = new RangeCopy(source, from, target, to, length);
    if (length >= WORTH_A_HELPER) {
      // A helper that starts late finds nothing left, so a busy pool delays no one.
      ForkJoinPool.commonPool().execute(copy::help);
    }
    Throwable failure;
    try {
      copy.copyBlocks();
    } finally {
      failure = copy.awaitHelper();
    }
    if (failure != null) {
      throw failure instanceof IOException plain ? plain : new IOException(failure);
    }
  }

  private synchronized void help() {
    try {
      copyBlocks();
    } catch (IOException | RuntimeException | Error e) {
      helperFailure = e;
    }
  }

  private synchronized @Nullable Throwable awaitHelper() {
    return helperFailure;
  }

  private void copyBlocks() throws IOException {
    ByteBuffer block =
        Objects.requireNonNullElseGet(
            SPARE_BUFFERS.poll(), () -> ByteBuffer.allocateDirect(LocalFiles.BLOCK_BYTES));
    try {
      for (long start = claim(); start < targetEnd; start = claim()) {
        copyBlock(start, block.clear().limit((int) (endOfBlock(start) - start)));
      }
    } finally {
      unclaimed.set(targetEnd);
      SPARE_BUFFERS.push(block);
    }
  }

  private long claim() {
    return unclaimed.getAndUpdate(this::endOfBlock);
  }

  private long endOfBlock(long start) {
    return Math.min(targetEnd, start + LocalFiles.restOfBlock(start));
  }

  private void copyBlock(long start, ByteBuffer block) throws IOException {
    while (block.hasRemaining()) {
      if (source.read(block, sourceOffset + start + block.position()) < 0) {
        throw new EOFException();
      }
    }
    for (block.flip(); block.hasRemaining(); ) {
      target.write(block, start + block.position());
    }
  }
}

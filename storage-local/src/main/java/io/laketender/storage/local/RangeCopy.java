package io.laketender.storage.local;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Deque;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Copies ranges of one file back to back into another, in blocks that stay in the processor's
 * cache.
 *
 * <p>This beats {@code transferTo}, which fills the page cache in small steps and holds the
 * target's lock while it reads. Here a second thread reads one block while the first writes
 * another.
 */
final class RangeCopy {
  private static final int WORTH_A_HELPER = 8 * LocalFiles.BLOCK_BYTES;
  private static final int FULL_BYTES = 32 * LocalFiles.BLOCK_BYTES;
  private static final int FULL_RANGES = 4096;

  private static final int CORES = Runtime.getRuntime().availableProcessors();
  private static final AtomicInteger RUNNING = new AtomicInteger();
  // Not thread-local: the common pool clears those after a task, and only a collection frees them.
  private static final Deque<ByteBuffer> SPARE_BUFFERS = new ConcurrentLinkedDeque<>();

  private final FileChannel source;
  private final FileChannel target;
  private final long targetStart;
  private long targetEnd;

  /** By where each range ends in the target: how much further on its bytes lie in the source. */
  private final NavigableMap<Long, Long> shifts = new TreeMap<>();

  private final AtomicLong unclaimed;
  // Guarded by this, which the helper holds for as long as it works.
  private @Nullable Throwable helperFailure;

  RangeCopy(FileChannel source, FileChannel target, long targetStart) {
    this.source = source;
    this.target = target;
    this.targetStart = targetStart;
    targetEnd = targetStart;
    unclaimed = new AtomicLong(targetStart);
  }

  void add(long position, long length) {
    shifts.putIfAbsent(targetEnd + length, position - targetEnd);
    targetEnd += length;
  }

  long length() {
    return targetEnd - targetStart;
  }

  /** Whether gathering more ranges would gain nothing. */
  boolean isFull() {
    return length() >= FULL_BYTES || shifts.size() >= FULL_RANGES;
  }

  /**
   * Copies the ranges, once. Throws {@link EOFException} if the source is too short. No write
   * outlasts the call.
   */
  void run() throws IOException {
    // Writes to one file take turns, so a helper is a poor use of a core that another copy wants.
    boolean hasIdleCore = 2 * RUNNING.incrementAndGet() <= CORES;
    Throwable failure;
    try {
      if (hasIdleCore && length() >= WORTH_A_HELPER) {
        // A helper that starts late finds nothing left, so a busy pool delays no one.
        ForkJoinPool.commonPool().execute(this::help);
      }
      copyBlocks();
    } finally {
      RUNNING.decrementAndGet();
      failure = awaitHelper();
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
        copyBlock(start, endOfBlock(start), block.clear());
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

  private void copyBlock(long start, long end, ByteBuffer block) throws IOException {
    for (long next = start; next < end; next = start + block.position()) {
      Map.Entry<Long, Long> range = Objects.requireNonNull(shifts.higherEntry(next));
      block.limit((int) (Math.min(end, range.getKey()) - start));
      if (source.read(block, next + range.getValue()) < 0) {
        throw new EOFException("the source has shrunk");
      }
    }
    for (block.flip(); block.hasRemaining(); ) {
      target.write(block, start + block.position());
    }
  }
}

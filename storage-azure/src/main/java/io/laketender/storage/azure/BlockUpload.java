package io.laketender.storage.azure;

import io.laketender.core.storage.Location;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * The blocks of one blob, several of which travel at once. They are invisible until they are
 * committed, and the service drops them after a week if they never are.
 */
final class BlockUpload {
  private static final class Block {
    final Runnable send;
    @Nullable Future<?> sending;

    Block(Runnable send) {
      this.send = send;
    }
  }

  private final BlobRequests requests;
  private final ExecutorService threads;
  private final Location location;
  // Keeps these blocks apart from those of another writer of the same name.
  private final long uploadId = ThreadLocalRandom.current().nextLong();
  private final List<String> ids = new ArrayList<>();
  private final Deque<Block> unconfirmed = new ArrayDeque<>();

  BlockUpload(BlobRequests requests, ExecutorService threads, Location location) {
    this.requests = requests;
    this.threads = threads;
    this.location = location;
  }

  int blocks() {
    return ids.size();
  }

  /** Takes over {@code bytes}. A failure shows in a later wait. */
  void send(byte[] bytes, int length) {
    String id = nextId();
    Block block = new Block(() -> requests.sendBlock(location, id, bytes, length));
    block.sending = threads.submit(block.send);
    unconfirmed.add(block);
    ids.add(id);
  }

  /** False if the service will not copy, and no block was added. */
  boolean copy(Range range) {
    String id = nextId();
    return requests.copyBlock(location, id, range) && ids.add(id);
  }

  /**
   * Waits until no more blocks than this are held. One that has failed is sent again by the next
   * wait.
   */
  void awaitAtMost(long blocks) {
    while (unconfirmed.size() > blocks) {
      Block oldest = unconfirmed.element();
      if (oldest.sending == null) {
        oldest.sending = threads.submit(oldest.send);
      }
      try {
        oldest.sending.get();
      } catch (ExecutionException e) {
        oldest.sending = null;
        throw e.getCause() instanceof RuntimeException failure
            ? failure
            : new IllegalStateException(e);
      } catch (InterruptedException e) {
        throw AzureFailures.interrupted(location);
      }
      unconfirmed.remove();
    }
  }

  void commit() {
    awaitAtMost(0);
    requests.commitBlocks(location, ids);
  }

  void abandon() {
    unconfirmed.stream()
        .map(block -> block.sending)
        .filter(Objects::nonNull)
        .forEach(sending -> sending.cancel(true));
    unconfirmed.clear();
  }

  private String nextId() {
    return Base64.getEncoder()
        .encodeToString(ByteBuffer.allocate(12).putLong(uploadId).putInt(ids.size()).array());
  }
}

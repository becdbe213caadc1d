package io.laketender.storage.local;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Flushes a file to disk while it is still being written, so that little is left for the end. */
final class Flusher {
  private static final long STEP_BYTES = 16 << 20;

  private final FileChannel file;
  private CompletableFuture<@Nullable IOException> lastFailure =
      CompletableFuture.completedFuture(null);
  private long flushedSize;

  Flusher(FileChannel file) {
    this.file = file;
  }

  void grewTo(long size) {
    if (size - flushedSize >= STEP_BYTES && lastFailure.isDone() && lastFailure.join() == null) {
      flushedSize = size;
      lastFailure = CompletableFuture.supplyAsync(this::flushSoFar, Flusher::startThread);
    }
  }

  /** Linux reports a failed write to one flush only, so an earlier failure must be thrown here. */
  void finish() throws IOException {
    IOException failure = lastFailure.join();
    if (failure != null) {
      throw failure;
    }
    file.force(true);
  }

  private @Nullable IOException flushSoFar() {
    try {
      file.force(false);
      return null;
    } catch (IOException e) {
      return e;
    }
  }

  private static void startThread(Runnable job) {
    Thread thread = new Thread(job, "laketender-flush");
    thread.setDaemon(true);
    thread.start();
  }
}

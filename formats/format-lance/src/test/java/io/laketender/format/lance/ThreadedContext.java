package io.laketender.format.lance;

import io.laketender.core.format.RewriteContext;
import io.laketender.core.storage.ObjectStore;
import io.laketender.format.lance.internal.read.Futures;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Gives every job a thread of its own. */
record ThreadedContext(ObjectStore store) implements RewriteContext {
  @Override
  public void inParallel(List<Runnable> jobs) {
    Futures.join(
        CompletableFuture.allOf(
            jobs.stream()
                .map(job -> CompletableFuture.runAsync(job, io()))
                .toArray(CompletableFuture[]::new)));
  }

  @Override
  public Executor io() {
    return job -> new Thread(job).start();
  }

  @Override
  public long memoryLimit() {
    return 256 << 20;
  }

  @Override
  public Path temporaryFolder() {
    throw new AssertionError("Lance files need no scratch space");
  }

  @Override
  public void advance(long rows) {}
}

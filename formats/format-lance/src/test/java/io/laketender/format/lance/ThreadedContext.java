package io.laketender.format.lance;

import io.laketender.core.concurrent.ThreadPool;
import io.laketender.core.concurrent.Workers;
import io.laketender.core.format.RewriteContext;
import io.laketender.core.storage.ObjectStore;
import java.nio.file.Path;

/** Gives every job a thread of its own. */
record ThreadedContext(ObjectStore store) implements RewriteContext {
  private static final Workers THREADS = new ThreadPool("test", 32);

  @Override
  public Workers workers() {
    return THREADS;
  }

  @Override
  public Workers io() {
    return THREADS;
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

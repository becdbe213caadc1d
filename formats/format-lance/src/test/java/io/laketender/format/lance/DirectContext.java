package io.laketender.format.lance;

import io.laketender.core.format.RewriteContext;
import io.laketender.core.storage.ObjectStore;
import io.laketender.storage.local.LocalStore;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executor;

/** Runs everything on the calling thread. */
record DirectContext(ObjectStore store, long memoryLimit) implements RewriteContext {
  static DirectContext onLocalDisk() {
    return new DirectContext(new LocalStore(false), 256 << 20);
  }

  @Override
  public void inParallel(List<Runnable> jobs) {
    jobs.forEach(Runnable::run);
  }

  @Override
  public Executor io() {
    return Runnable::run;
  }

  @Override
  public Path temporaryFolder() {
    throw new AssertionError("Lance files need no scratch space");
  }

  @Override
  public void advance(long rows) {}
}

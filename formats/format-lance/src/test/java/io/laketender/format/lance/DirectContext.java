package io.laketender.format.lance;

import io.laketender.core.concurrent.Workers;
import io.laketender.core.format.RewriteContext;
import io.laketender.core.storage.ObjectStore;
import io.laketender.storage.local.LocalStore;
import java.nio.file.Path;

/** Runs everything on the calling thread. */
record DirectContext(ObjectStore store, long memoryLimit) implements RewriteContext {
  static DirectContext onLocalDisk() {
    return new DirectContext(new LocalStore(false), 256 << 20);
  }

  @Override
  public Workers workers() {
    return Workers.NONE;
  }

  @Override
  public Workers io() {
    return Workers.NONE;
  }

  @Override
  public Path temporaryFolder() {
    throw new AssertionError("Lance files need no scratch space");
  }

  @Override
  public void advance(long rows) {}
}

package io.laketender.table.lance.internal.compaction;

import io.laketender.core.concurrent.Workers;
import io.laketender.core.format.RewriteContext;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.table.Environment;
import java.nio.file.Path;

/**
 * For reading keys during a commit. The next tasks may be running, so it takes a part of the
 * memory.
 */
record CommitContext(Environment environment, Runnable checkpoint) implements RewriteContext {
  @Override
  public ObjectStore store() {
    return environment.store();
  }

  @Override
  public Workers workers() {
    return environment.io();
  }

  @Override
  public Workers io() {
    return environment.io();
  }

  @Override
  public long memoryLimit() {
    return environment.memoryLimit() / 2;
  }

  @Override
  public Path temporaryFolder() {
    return environment.temporaryFolder();
  }

  @Override
  public void advance(long rows) {
    checkpoint.run();
  }
}

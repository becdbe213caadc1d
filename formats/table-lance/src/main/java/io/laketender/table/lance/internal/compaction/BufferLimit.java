package io.laketender.table.lance.internal.compaction;

import io.laketender.core.format.RewriteContext;
import io.laketender.core.storage.ObjectStore;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executor;

/** A task's context with less memory than the executor lends, for {@code io_buffer_size}. */
record BufferLimit(RewriteContext lent, long bytes) implements RewriteContext {
  @Override
  public long memoryLimit() {
    return Math.min(bytes, lent.memoryLimit());
  }

  @Override
  public ObjectStore store() {
    return lent.store();
  }

  @Override
  public void inParallel(List<Runnable> jobs) {
    lent.inParallel(jobs);
  }

  @Override
  public Executor io() {
    return lent.io();
  }

  @Override
  public Path temporaryFolder() {
    return lent.temporaryFolder();
  }

  @Override
  public String fileMark() {
    return lent.fileMark();
  }

  @Override
  public void advance(long rows) {
    lent.advance(rows);
  }
}

package io.laketender.table.lance.internal.compaction;

import io.laketender.core.concurrent.Workers;
import io.laketender.core.format.RewriteContext;
import io.laketender.core.storage.ObjectStore;
import java.nio.file.Path;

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
  public Workers workers() {
    return lent.workers();
  }

  @Override
  public Workers io() {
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

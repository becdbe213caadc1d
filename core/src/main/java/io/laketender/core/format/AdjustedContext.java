package io.laketender.core.format;

import io.laketender.core.concurrent.Workers;
import io.laketender.core.storage.ObjectStore;
import java.nio.file.Path;

/** A task's context with less memory, or with more in the names of its files. */
public record AdjustedContext(RewriteContext lent, long memoryLimit, String fileMark)
    implements RewriteContext {
  public static RewriteContext within(RewriteContext lent, long bytes) {
    return new AdjustedContext(lent, Math.min(bytes, lent.memoryLimit()), lent.fileMark());
  }

  public static RewriteContext marking(RewriteContext lent, String mark) {
    return new AdjustedContext(lent, lent.memoryLimit(), mark + lent.fileMark());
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
  public int threads() {
    return lent.threads();
  }

  @Override
  public long sortMemory() {
    return memoryLimit < lent.memoryLimit() ? memoryLimit : lent.sortMemory();
  }

  @Override
  public Path temporaryFolder() {
    return lent.temporaryFolder();
  }

  @Override
  public void advance(long rows) {
    lent.advance(rows);
  }
}

package io.laketender.core.plan;

import java.util.List;

/**
 * Fragments whose live rows are to be written anew, in order. It holds all that a worker needs.
 *
 * @param readVersion the version that it was planned on
 */
public record RewriteTask(String table, long readVersion, List<Fragment> sources, Payload payload) {
  public RewriteTask {
    sources = List.copyOf(sources);
  }

  public long liveRows() {
    return sources.stream().mapToLong(Fragment::liveRows).sum();
  }

  /**
   * Whether it moves what is inlined to files. Only running such a task tells how many rows it
   * writes, so {@link #liveRows} is an estimate.
   */
  public boolean flushes() {
    return sources.stream().anyMatch(source -> source.kind() != Fragment.Kind.FILES);
  }
}

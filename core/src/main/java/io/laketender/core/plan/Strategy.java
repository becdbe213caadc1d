package io.laketender.core.plan;

/** How readily a fragment is rewritten in order to grow it. */
public enum Strategy {
  /**
   * Merge whatever is not full, as the formats' own calls do. The default, except in a watcher.
   * After every small append it rewrites the last fragment again.
   */
  FULL,
  /** Leave a large fragment alone until its small neighbours add up to several times its size. */
  TIERED
}

package io.laketender.core;

/**
 * Hears how far a run has come. Called from worker threads, so it must be quick and thread-safe.
 */
@FunctionalInterface
public interface ProgressListener {
  /** Ignores all progress. The default. */
  ProgressListener NONE = progress -> {};

  void onProgress(Progress progress);

  /** The steps of a run that take time. */
  enum Phase {
    /** Counted in live rows. */
    REWRITING,
    /** Counted in files. */
    DELETING,
    /** Counted in files. */
    COPYING
  }

  /** {@code done} of {@code total} units of one phase are finished for {@code table}. */
  record Progress(String table, Phase phase, long done, long total) {}
}

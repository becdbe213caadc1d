package io.laketender.core.report;

/** The planned work that did not fit a run's budget. */
public record RemainingWork(long tasks, long fragments, long liveRows, long bytes) {
  public static final RemainingWork NONE = new RemainingWork(0, 0, 0, 0);
}

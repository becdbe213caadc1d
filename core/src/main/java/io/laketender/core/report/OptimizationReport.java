package io.laketender.core.report;

import java.util.List;
import java.util.stream.Stream;

/** The outcome of a compaction, and of the index update and the cleanup after it. */
public record OptimizationReport(
    CompactionReport compaction, IndexReport index, CleanupReport cleanup) implements Report {
  /** Those of all three steps. One damaged table may fail each of them. */
  @Override
  public List<Failure> failures() {
    return Stream.of(compaction, index, cleanup).flatMap(step -> step.failures().stream()).toList();
  }

  @Override
  public List<BlockedWork> blocked() {
    return Stream.of(compaction, index, cleanup).flatMap(step -> step.blocked().stream()).toList();
  }
}

package io.laketender.core.report;

/** The outcome of a compaction, and of the index update and the cleanup after it. */
public record OptimizationReport(
    CompactionReport compaction, IndexReport index, CleanupReport cleanup) {}

package io.laketender.core.report;

/** The outcome of a compaction and of the cleanup after it. */
public record OptimizationReport(CompactionReport compaction, CleanupReport cleanup) {}

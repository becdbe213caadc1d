package io.laketender.core.report;

/**
 * How well one index keeps up with its table. Only live rows are counted.
 *
 * @param unindexedRows rows that a query has to scan
 * @param pendingRemap whether it has yet to catch up with a compaction
 */
public record IndexHealth(
    String name,
    String kind,
    long indexedRows,
    long unindexedRows,
    int segments,
    boolean pendingRemap) {}

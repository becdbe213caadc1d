package io.laketender.core.report;

/**
 * How many fragments a filter for one value of a key must read, going by their lowest and highest
 * values.
 *
 * @param typical for a value in the middle of a fragment's range, averaged over the rows
 * @param most for the worst value
 */
public record KeySpread(String key, double typical, int most) {}

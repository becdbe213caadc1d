package io.laketender.core.report;

import io.laketender.core.LaketenderException;

/** Why the work on one table or history stopped. Whatever was committed before stays. */
public record Failure(String table, LaketenderException cause) {}

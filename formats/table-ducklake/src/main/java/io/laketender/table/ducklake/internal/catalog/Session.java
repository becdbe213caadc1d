package io.laketender.table.ducklake.internal.catalog;

/** One transaction, with what every use of a lake must know first. */
public record Session(Sql sql, Settings settings, DataPath dataPath) {}

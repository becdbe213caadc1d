package io.laketender.table.ducklake.internal.catalog;

import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.time.Instant;
import java.util.Optional;

/** One transaction, with what every use of a lake must know first. */
public record Session(
    Sql sql, Settings settings, DataPath dataPath, Instant began, Optional<String> runId) {}

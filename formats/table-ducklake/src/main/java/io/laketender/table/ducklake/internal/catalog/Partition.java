package io.laketender.table.ducklake.internal.catalog;

import static java.util.stream.Collectors.joining;

import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The partition of a data file.
 *
 * @param id of the table's partitioning when the file was written; null if it had none
 */
public record Partition(@Nullable Long id, List<@Nullable String> values) {
  /** Equal only for equal partitions: null, empty text and "NULL" all differ. */
  public String key() {
    return id
        + values.stream()
            .map(value -> value == null ? "/null" : "/" + Sql.quote(value))
            .collect(joining());
  }
}
